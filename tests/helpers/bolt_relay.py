"""A relay in front of the real Neo4j that can refuse chosen Bolt messages, or lose the answer."""

import socket
import struct
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

RUN, COMMIT, ROLLBACK, PULL, ROUTE = 0x10, 0x12, 0x13, 0x3F, 0x66
CUT = "cut"


def _text(text):
    return b"\xd0" + bytes([len(text)]) + text.encode()


def _framed(message):
    return struct.pack(">H", len(message)) + message + b"\0\0"


def _failure(code):
    fields = {"code": code, "neo4j_code": code, "message": "Refused by the relay."}
    pairs = b"".join(_text(key) + _text(value) for key, value in fields.items())
    return _framed(b"\xb1\x7f\xa3" + pairs)


def _messages(stream):
    """Each message's bytes as they came, and its content."""
    raw = content = b""
    while head := stream.read(2):
        chunk = stream.read(int.from_bytes(head))
        raw, content = raw + head + chunk, content + chunk
        if not chunk and content:
            yield raw, content
            raw = content = b""


class Relay:
    """`fault(tag, message)` sees each request, and returns an error's code, CUT or None.
    To refuse a query, refuse the PULL that follows its RUN.

    A refused commit is passed on as a rollback, so the server is left as after a real refusal.
    CUT passes the request on, and closes the connection in place of the answer.
    """

    def __init__(self, port):
        self.port, self.fault = port, lambda tag, message: None

    def uri(self, scheme="bolt"):
        return f"{scheme}://127.0.0.1:{self.port}"

    def serve(self, client, address, tls):
        with suppress(OSError), client, socket.create_connection(address) as server:
            client = tls.wrap_socket(client, server_side=True) if tls else client
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with client, client.makefile("rb") as requests, server.makefile("rb") as answers:
                # Offer Bolt 5.4 alone, whose handshake has a fixed length.
                server.sendall(requests.read(20)[:4] + b"\0\0\4\5" + bytes(12))
                client.sendall(answers.read(4))
                replies = _messages(answers)
                for raw, message in _messages(requests):
                    fault = self.fault(message[1], message)
                    refused = fault not in (None, CUT) and message[1] == COMMIT
                    server.sendall(_framed(bytes([0xB0, ROLLBACK])) if refused else raw)
                    for raw, reply in replies:
                        if reply[1] != 0x71:  # Records come before the summary.
                            break
                        client.sendall(raw)
                    else:
                        return
                    if fault == CUT:
                        return
                    client.sendall(_failure(fault) if fault else raw)


@contextmanager
def relaying(uri, tls=None):
    """With `tls`, a server's SSLContext, clients reach the relay over TLS."""
    parts = urlsplit(uri)

    def accept():
        with suppress(OSError):
            while True:
                arguments = listener.accept()[0], (parts.hostname, parts.port), tls
                threading.Thread(target=relay.serve, args=arguments, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = Relay(listener.getsockname()[1])
        threading.Thread(target=accept, daemon=True).start()
        yield relay
