"""Stands before an S3 server on this machine: notes each request, and refuses objects with `secret` in their name.

usage: s3_relay.py SERVER_PORT LOG    Prints its own port. A line of LOG is: bytes sent, method, path, credential.
"""

import http.client
import http.server
import sys


class Relay(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self) -> tuple[int, list[tuple[str, str]], bytes]:
        if "secret" in self.path.partition("?")[0]:
            body = b"<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"
            return 403, [], body
        server = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
        server.request(self.command, self.path, headers=dict(self.headers))
        reply = server.getresponse()
        return reply.status, reply.getheaders(), reply.read()

    def do_GET(self) -> None:
        status, headers, body = self.answer()
        with open(sys.argv[2], "a") as log:
            print(len(body), self.command, self.path, self.headers["Authorization"].split(",")[0], file=log)
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        if all(name.lower() != "content-length" for name, _ in headers):
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
    print(relay.server_port, flush=True)
    relay.serve_forever()
