"""Times one workload directly and through the gateway, and prints the two medians in seconds.

network.py race WORKLOAD SIZE ROUNDS LAUNCHER...  runs as the first process of new user, mount, pid
and network namespaces. The server stays in that network; the clients get another, one veth away.
"""

import ctypes
import http.client
import os
import socket
import statistics
import subprocess
import sys
import time

SERVER = ("198.51.100.10", 80)
CLONE_NEWNET = 0x40000000
BLOCK = 1 << 20


def serve(listener: socket.socket) -> None:
    block = memoryview(bytes(BLOCK))
    while True:
        with listener.accept()[0] as client:
            size = int(client.recv(4096).split()[1][1:])
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % size)
            for sent in range(0, size, BLOCK):
                client.sendall(block[:size - sent])


def download(size: int) -> None:
    buffer = bytearray(BLOCK)
    with socket.create_connection(SERVER) as server:
        server.sendall(b"GET /%d HTTP/1.1\r\nHost: bench.test\r\n\r\n" % size)
        if sum(iter(lambda: server.recv_into(buffer), 0)) <= size:
            sys.exit("the download was cut short")


def connections(count: int) -> None:
    for _ in range(count):
        connection = http.client.HTTPConnection(*SERVER)
        connection.request("GET", "/100", headers={"Host": "bench.test"})
        if len(connection.getresponse().read()) != 100:
            sys.exit("a response was cut short")
        connection.close()


def work(workload: str, size: int) -> None:
    download(1)  # This starts the gateway.
    start = time.perf_counter()
    {"download": download, "connections": connections}[workload](size)
    print(time.perf_counter() - start)


def race(workload: str, size: str, rounds: str, *launcher: str) -> None:
    def shell(script: str) -> None:
        subprocess.run(["sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin\n" + script], check=True)
    listener = socket.create_server(("", SERVER[1]))
    if (server := os.fork()) == 0:
        serve(listener)
    if ctypes.CDLL(None).unshare(CLONE_NEWNET) != 0:
        sys.exit("cannot make a network namespace")
    shell(f"""ip link add near type veth peer name far netns {server}
              ip address add 198.51.100.1/24 dev near; ip link set near up
              nsenter -n -t {server} sh -ec 'ip address add {SERVER[0]}/24 dev far; ip link set far up'
              echo {SERVER[0]} bench.test >bench.hosts; mount --bind bench.hosts /etc/hosts""")
    client = [sys.executable, __file__, "work", workload, size]
    times = [[float(subprocess.check_output([*prefix, *client])) for prefix in ((), launcher)]
             for _ in range(int(rounds))]
    print(*map(statistics.median, zip(*times)))


if sys.argv[1] == "race":
    race(*sys.argv[2:])
else:
    work(sys.argv[2], int(sys.argv[3]))
