#pragma once

namespace blitlens::test {

/// A settings file as the first release wrote it, with the inspector and the Filters panel open.
inline constexpr auto released_settings =
    "[General]\n"
    "cache_mib=512\n"
    "comparison=off\n"
    "filters=invert, \"off gaussian:size=9,sigma=2\"\n"
    "geometry=@ByteArray(\\x1\\xd9\\xd0\\xcb\\0\\x3\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\x4\\xff"
    "\\0\\0\\x2\\xcf\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\x4\\xff\\0\\0\\x2\\xcf\\0\\0\\0\\0\\0\\0\\0"
    "\\0\\x6@\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\x4\\xff\\0\\0\\x2\\xcf)\n"
    "inspector=true\n"
    "layout=\"@ByteArray(\\0\\0\\0\\xff\\0\\0\\0\\0\\xfd\\0\\0\\0\\x2\\0\\0\\0\\0\\0\\0\\x1\\\""
    "\\0\\0\\x2\\x65\\xfc\\x2\\0\\0\\0\\x1\\xfb\\0\\0\\0\\x12\\0I\\0n\\0s\\0p\\0\\x65\\0\\x63\\0t"
    "\\0o\\0r\\x1\\0\\0\\0\\x34\\0\\0\\x2\\x65\\0\\0\\0W\\0\\xff\\xff\\xff\\0\\0\\0\\x1\\0\\0\\x1"
    ",\\0\\0\\x2\\x65\\xfc\\x2\\0\\0\\0\\x1\\xfb\\0\\0\\0\\xe\\0\\x46\\0i\\0l\\0t\\0\\x65\\0r\\0s"
    "\\x1\\0\\0\\0\\x34\\0\\0\\x2\\x65\\0\\0\\0t\\0\\xff\\xff\\xff\\0\\0\\x2\\xa6\\0\\0\\x2\\x65"
    "\\0\\0\\0\\x4\\0\\0\\0\\x4\\0\\0\\0\\b\\0\\0\\0\\b\\xfc\\0\\0\\0\\x2\\0\\0\\0\\x2\\0\\0\\0"
    "\\x1\\0\\0\\0\\xe\\0t\\0o\\0o\\0l\\0\\x62\\0\\x61\\0r\\x1\\0\\0\\0\\0\\xff\\xff\\xff\\xff\\0"
    "\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\x3\\0\\0\\0\\x1\\0\\0\\0\\x18\\0t\\0i\\0m\\0\\x65\\0l\\0i\\0"
    "n\\0\\x65\\0 \\0\\x62\\0\\x61\\0r\\x1\\0\\0\\0\\0\\xff\\xff\\xff\\xff\\0\\0\\0\\0\\0\\0\\0"
    "\\0)\"\n"
    "overlay_details=false\n"
    "recent_files=/videos/clip.mov\n"
    "strategy=cpu-upload\n"
    "version=1\n";

}  // namespace blitlens::test
