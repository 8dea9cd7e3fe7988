// Qt is not instrumented, so the thread sanitizer cannot see how Qt Test ends its watchdog thread, and reports races
// there. This passes over only the calls that Qt itself makes; neither the model nor the readers use it.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name
extern "C" __attribute__((visibility("default"))) const char* __tsan_default_suppressions() {
    return "called_from_lib:libQt6Core.so\ncalled_from_lib:libQt6Test.so\n";
}
