// Tests how imshow starts and loses its viewers. Shell scripts stand in for the viewer.

#include <array>
#include <csignal>
#include <filesystem>
#include <future>
#include <iterator>
#include <set>
#include <sstream>
#include <vector>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/source/remote/viewer_process.hpp"
#include "tests/core/api/imshow_fixture.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

class ImshowProcess : public ImshowFixture {
 protected:
  void SetUp() override {
    write_file("viewer-pids", "");
    // The script reads until the socket is closed.
    use_viewer(fmt::format("echo $$ >>{}; exec cat <&3", quoted(scratch_folder() / "viewer-pids")));
    set_variable("DISPLAY", "unused");
  }

  static std::filesystem::path write_script(const std::string& name, const std::string& commands) {
    std::filesystem::path script = write_file(name, "#!/bin/sh\n" + commands + "\n");
    permissions(script, std::filesystem::perms::owner_all);
    return script;
  }

  void use_viewer(const std::string& commands) {
    static int count = 0;
    set_variable("BLITLENS_VIEWER", write_script(fmt::format("viewer-{}", ++count), commands));
  }

  static std::vector<pid_t> viewers() {
    std::istringstream lines(read_file(scratch_folder() / "viewer-pids"));
    return {std::istream_iterator<pid_t>(lines), {}};
  }

  /// Waits until `count` viewers have started, and returns the last.
  static pid_t viewer(std::size_t count) {
    EXPECT_TRUE(eventually([&] { return viewers().size() >= count; }));
    return viewers().at(count - 1);
  }

  /// A zombie still takes signals.
  static bool is_collected(pid_t process) {
    return eventually([&] { return kill(process, 0) != 0; });
  }

  static std::set<std::string> descriptors_of(const std::string& process) {
    std::set<std::string> numbers;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/" + process + "/fd")) {
      numbers.insert(entry.path().filename());
    }
    return numbers;
  }

  static void show(std::string_view title) { imshow(title, cv::Mat::zeros(4, 4, CV_8UC3)); }
};

TEST_F(ImshowProcess, SaysThatThereIsNoDisplayOrNoViewer) {
  set_variable("BLITLENS_VIEWER", "/nonexistent/blitlens");
  EXPECT_THAT(message_thrown_by([] { show("a"); }),
              testing::HasSubstr("cannot start the viewer '/nonexistent/blitlens': No such file"));
  EXPECT_FALSE(is_window_open("a"));
  EXPECT_TRUE(wait_for_windows());
  expect_failure(
      run(fmt::format("{} {}", no_display, quoted(built_program_path("example-imshow")))), 1,
      "there is no display; set DISPLAY");
}

TEST_F(ImshowProcess, RefusesBadArgumentsBeforeItOpensAWindow) {
  const cv::Mat image(4, 4, CV_8U);
  EXPECT_THAT([] { imshow("a", cv::Mat()); }, is_refused_for("0x0"));
  EXPECT_THAT([] { imshow("a", cv::UMat()); }, is_refused_for("0x0"));
  EXPECT_THAT([] { imshow("a", cv::Mat(4, 4, CV_64F)); }, is_refused_for("CV_64FC1"));
  EXPECT_THAT([] { imshow("a", cv::Mat(1, 20000, CV_8U)); }, is_refused_for("1 to 16384"));
  EXPECT_THAT([&] { imshow("a", image, {.info = {.rotation = 45}}); }, is_refused_for("rotation"));
  EXPECT_THAT([&] { imshow(std::string(5000, 'a'), image); }, is_refused_for("title"));
  EXPECT_FALSE(is_window_open("a"));
}

TEST_F(ImshowProcess, ReportsAViewerThatFailsToStartOnce) {
  use_viewer("exit 3");
  const auto fails_to_start = [](const std::string& title) {
    show(title);
    return eventually([&] { return !is_window_open(title); });
  };
  const auto names_the_failure = testing::ContainsRegex("show \"a\": .* exited with status 3");
  ASSERT_TRUE(fails_to_start("a"));
  EXPECT_THAT(message_thrown_by([] { show("a"); }), names_the_failure);
  ASSERT_TRUE(fails_to_start("a"));
  EXPECT_THAT(message_thrown_by([] { show("another"); }), names_the_failure);
  show("a");
  EXPECT_THAT(message_thrown_by([] { wait_for_window("a"); }), names_the_failure);
  EXPECT_TRUE(wait_for_windows());
}

TEST_F(ImshowProcess, SurvivesAKilledViewerAndLeavesNothingBehind) {
  const std::set<std::string> before = descriptors_of("self");
  show("a");
  const pid_t first = viewer(1);
  kill(first, SIGKILL);
  EXPECT_TRUE(is_collected(first));
  EXPECT_FALSE(is_window_open("a"));
  show("a");
  EXPECT_TRUE(is_window_open("a"));
  const pid_t second = viewer(2);
  close_window("a");
  EXPECT_FALSE(is_window_open("a"));
  EXPECT_TRUE(is_collected(second));
  EXPECT_EQ(descriptors_of("self"), before);
}

TEST_F(ImshowProcess, AViewerInheritsNoDescriptorBlockedSignalOrSession) {
  const remote::Descriptor inheritable(fcntl(STDERR_FILENO, F_DUPFD, 100));
  std::thread([] {
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    show("a");
  }).join();
  const pid_t child = viewer(1);
  EXPECT_TRUE(eventually([&] {
    return descriptors_of(std::to_string(child)) == std::set<std::string>{"0", "1", "2", "3"};
  }));
  EXPECT_EQ(getsid(child), child) << "Ctrl-C would reach the viewer";
  kill(child, SIGTERM);
  EXPECT_TRUE(wait_for_window("a", patience));
}

TEST_F(ImshowProcess, ThreadsShareAWindowAndClosingEndsAWait) {
  {
    const std::array threads{std::jthread(show, "a"), std::jthread(show, "a"),
                             std::jthread(show, "b"), std::jthread(show, "a")};
  }
  viewer(2);
  EXPECT_FALSE(wait_for_window("a", std::chrono::milliseconds(1)));
  EXPECT_TRUE(wait_for_window("no such window"));
  auto all_closed = std::async(std::launch::async,
                               [] { return wait_for_windows(std::chrono::milliseconds::max()); });
  close_window("a");
  EXPECT_EQ(all_closed.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  close_window("b");
  EXPECT_TRUE(all_closed.get());
  EXPECT_TRUE(is_collected(viewer(1)) && is_collected(viewer(2)));
  EXPECT_EQ(viewers().size(), 2U);
}

TEST_F(ImshowProcess, AForkedChildHasNoneOfItsParentsWindows) {
  const std::size_t descriptors = descriptors_of("self").size();
  show("a");
  const pid_t child = fork();
  if (child == 0) {
    const bool has_none = !is_window_open("a") && descriptors_of("self").size() == descriptors;
    close_windows();
    _exit(has_none ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(is_window_open("a"));
}

TEST_F(ImshowProcess, ShowingAloneNoticesAKilledViewerAndEndsAWaitForAKey) {
  show("a");
  const pid_t first = viewer(1);
  EXPECT_EQ(wait_for_click("a", std::chrono::milliseconds(1)), std::nullopt);
  kill(first, SIGKILL);
  ASSERT_TRUE(is_collected(first));
  show("a");
  kill(viewer(2), SIGKILL);
  EXPECT_EQ(wait_for_key("a"), std::nullopt);
  EXPECT_EQ(wait_for_key("no such window"), std::nullopt);
}

TEST_F(ImshowProcess, TheChosenViewerStartsWithoutTheQtFoldersOfPythonPackages) {
  const std::filesystem::path seen = scratch_folder() / "viewer-environment";
  set_variable("BLITLENS_VIEWER", std::nullopt);
  set_variable("QT_QPA_PLATFORM_PLUGIN_PATH", "/venv/site-packages/cv2/qt/plugins");
  set_variable("QT_PLUGIN_PATH", "/venv/site-packages/PySide6/Qt/plugins:/opt/qt");
  set_variable("LD_LIBRARY_PATH", "/venv/site-packages/cv2/../../lib64:");
  set_variable("QT_SCALE_FACTOR", "2");
  set_viewer_program(write_script("chosen-viewer", "env >" + quoted(seen)));
  show("a");
  set_viewer_program({});
  ASSERT_TRUE(wait_for_window("a", patience));
  const std::string environment = read_file(seen);
  EXPECT_THAT(environment, testing::Not(testing::HasSubstr("/venv/site-packages")));
  EXPECT_THAT(environment, testing::HasSubstr("QT_PLUGIN_PATH=/opt/qt\n"));
  EXPECT_THAT(environment, testing::HasSubstr("QT_SCALE_FACTOR=2\n"));
}

TEST_F(ImshowProcess, FindsTheViewerThatBelongsToTheLibrary) {
  const std::filesystem::path program = canonical(write_script("prefix/bin/blitlens", ""));
  for (const std::string folder : {"lib", "lib64", "lib/x86_64-linux-gnu"}) {
    EXPECT_EQ(remote::viewer_beside(write_file("prefix/" + folder + "/library.so", "")), program);
  }
  EXPECT_EQ(remote::viewer_beside(write_file("prefix/other/lib/library.so", "")), std::nullopt);
}

}  // namespace
}  // namespace blitlens::test
