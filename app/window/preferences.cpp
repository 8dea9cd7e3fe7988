#include "app/window/preferences.h"

#include <QSettings>
#include <QStandardPaths>

#include "app/util/qt_text.h"
#include "readers/storage/input_file.h"
#include "readers/storage/linux_calls.h"

namespace trialview {
namespace {

QSettings settingsIn(const fs::path& folder) {
    return {QFile::decodeName((folder / "settings.ini").c_str()), QSettings::IniFormat};
}

}  // namespace

StoredSettings readSettings() {
    const QSettings settings = settingsIn(configFolder());
    return {settings.contains("version"), settings.value("dark").toBool(), settings.value("recent").toStringList()};
}

fs::path configFolder() {
    return nativePath(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/trialview");
}

Preferences::Preferences(const StoredSettings& stored)
    : folder_(configFolder()), dark_(stored.dark), recent_(stored.recent) {
    if (!stored.hasVersion) store("version", version);
}

void Preferences::store(const QString& key, const QVariant& value) {
    const auto write = [folder = folder_, key, value] {
        settingsIn(folder).setValue(key, value);
        return std::monostate();
    };
    writing_.run(write, [](std::monostate /*nothing*/) {});
}

void Preferences::setDark(bool dark) {
    dark_ = dark;
    store("dark", dark);
}

// In percent-encoding, since a path need not be Unicode.
std::vector<std::string> Preferences::recent() const {
    std::vector<std::string> sources;
    for (const QString& stored : recent_)
        sources.push_back(QByteArray::fromPercentEncoding(stored.toUtf8()).toStdString());
    return sources;
}

void Preferences::addRecent(const std::string& source) {
    constexpr qsizetype most = 8;
    const QString encoded = QString::fromLatin1(QByteArray::fromStdString(source).toPercentEncoding("/:"));
    recent_.removeAll(encoded);
    recent_.prepend(encoded);
    recent_ = recent_.mid(0, most);
    store("recent", recent_);
}

Result<std::string> demoFolder() {
    std::error_code ignored;
    const fs::path beside = fs::read_symlink(ownProgram(), ignored).parent_path();
    for (const fs::path& folder : {beside / "demo", beside / "../share/trialview/demo"}) {
        if (stampOf(folder)) return fs::canonical(folder, ignored).string();
    }
    return failure("the demo is not installed beside {}", beside.string());
}

}  // namespace trialview
