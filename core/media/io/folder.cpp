#include "core/media/io/folder.hpp"

#include <algorithm>
#include <iterator>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {
namespace {

constexpr auto image_extensions =
    "avif,bmp,dpx,exr,gif,heic,heif,hif,j2k,jfif,jp2,jpeg,jpg,jxl,pam,pbm,pcx,pfm,pgm,phm,png,pnm,"
    "ppm,qoi,sgi,tga,tif,tiff,webp";
constexpr auto array_extensions = "npy";
constexpr auto raw_frame_extensions = "bin,cif,gray,i420,nv12,p010,qcif,raw,rgb,yuv";
constexpr auto video_extensions =
    "264,265,266,3g2,3gp,apng,asf,av1,avc,avi,bik,dav,divx,dv,f4v,flv,h261,h263,h264,h265,h266,"
    "hevc,"
    "ivf,m1v,m2t,m2ts,m2v,m4v,mj2,mjpeg,mjpg,mkv,mov,mp4,mpeg,mpg,mts,mxf,nut,obu,ogm,ogv,qt,rm,"
    "rmvb,ts,vc1,vob,vvc,webm,wmv,wtv,y4m";

FileNames with_extensions(const FileNames& files, std::initializer_list<const char*> lists) {
  FileNames chosen;
  std::ranges::copy_if(files, std::back_inserter(chosen), [&](const std::string& name) {
    return !name.starts_with('.') && std::ranges::any_of(lists, [&](const char* extensions) {
      return av_match_ext(name.c_str(), extensions) != 0;
    });
  });
  return chosen;
}

}  // namespace

FolderEntries read_folder(const std::filesystem::path& folder, std::error_code& error,
                          const std::stop_token& stop) {
  FolderEntries entries;
  for (std::filesystem::directory_iterator entry(folder, error);
       !error && entry != end(entry) && !stop.stop_requested(); entry.increment(error)) {
    if (std::error_code dangling; entry->is_regular_file(dangling)) {
      entries.files.push_back(entry->path().filename());
    } else if (entry->is_directory(dangling)) {
      entries.folders.push_back(entry->path().filename());
    }
  }
  return entries;
}

FileNames images_among(const FileNames& files, bool is_raw) {
  const FileNames images =
      with_extensions(files, {is_raw ? raw_frame_extensions : image_extensions});
  // Arrays count as images only in a folder without others, since they too are often sidecars.
  return images.empty() && !is_raw ? with_extensions(files, {array_extensions}) : images;
}

FileNames videos_among(const FileNames& files) {
  return with_extensions(files, {video_extensions, "gif"});
}

FileNames media_among(const FileNames& files, bool is_raw) {
  return is_raw ? images_among(files, true)
                : with_extensions(files, {video_extensions, image_extensions, array_extensions,
                                          headerless_extensions});
}

void reject_folder(const std::filesystem::path& folder, FileNames subfolders, std::string_view what,
                   const std::function<FileNames(const FileNames&)>& choose) {
  std::ranges::sort(subfolders);
  for (const std::string& name : subfolders) {
    std::error_code unreadable;
    if (!name.starts_with('.') && !choose(read_folder(folder / name, unreadable).files).empty()) {
      throw Error("is a folder with no {} of its own; there are some in {}", what,
                  (folder / name).string());
    }
  }
  throw Error("is a folder with no {} in it", what);
}

}  // namespace blitlens
