#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace trialview {

/// The packets that reading needs, of version 3 of SFTP (draft-ietf-secsh-filexfer-02).
enum class SftpType : std::uint8_t {
    Init = 1,
    Version = 2,
    Open = 3,
    Close = 4,
    Read = 5,
    OpenFolder = 11,
    ReadFolder = 12,
    RealPath = 16,
    Stat = 17,
    Status = 101,
    Handle = 102,
    Data = 103,
    Name = 104,
    Attributes = 105,
};

inline constexpr std::uint32_t sftpVersion = 3;

template <class Number>
std::string sftpNumber(Number value) {
    std::string bytes(sizeof value, '\0');
    for (std::size_t i = sizeof value; i-- > 0; value >>= 8U) bytes[i] = static_cast<char>(value & 0xffU);
    return bytes;
}

inline std::string sftpText(std::string_view text) {
    return sftpNumber(static_cast<std::uint32_t>(text.size())).append(text);
}

inline std::string sftpPacket(SftpType type, std::uint32_t id, std::string_view fields) {
    return sftpText(static_cast<char>(type) + sftpNumber(id).append(fields));
}

/// Takes a packet's fields in order. Past its end they are empty, and it counts as cut.
class SftpFields {
public:
    explicit SftpFields(std::string_view bytes) : rest_(bytes) {}

    template <class Number>
    Number number() {
        std::uint64_t value = 0;
        for (const char byte : take(sizeof(Number))) value = value << 8U | static_cast<unsigned char>(byte);
        return static_cast<Number>(value);
    }
    std::string_view text() { return take(number<std::uint32_t>()); }
    bool isCut() const { return isCut_; }

private:
    std::string_view take(std::size_t size) {
        isCut_ = isCut_ || size > rest_.size();
        const std::string_view taken = rest_.substr(0, isCut_ ? 0 : size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view rest_;
    bool isCut_ = false;
};

}  // namespace trialview
