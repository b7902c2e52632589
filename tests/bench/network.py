"""How long a press takes to reach the opponent and the whole room, on loopback.

    python -m tests.bench.network

The host, the two players and the spectators are three processes, which share one monotonic clock.
"""

import asyncio
import json
import multiprocessing
import random
import re
import tempfile
import time
from statistics import median

from websockets.asyncio.client import connect

from tests.bench.figures import percentile, private_home, table
from tests.support.network import HostProcess

PRESSES, CROWDS = 400, (1, 300)
now = time.monotonic


def dial(link):
    return connect(link.replace("http", "ws", 1), proxy=None, max_queue=None)


async def follow(socket, heard):
    """Note, for each version, the latest instant at which anyone first had it or a newer one."""
    seen = 0
    async for text in socket:
        at = now()
        if found := re.search(r'"version":(\d+)', text):
            for version in range(seen + 1, int(found[1]) + 1):
                heard[version] = max(heard.get(version, 0), at)
            if (seen := max(seen, int(found[1]))) > PRESSES:
                return


def crowd(link, size, pipe):
    async def watch():
        sockets, heard = [await dial(link) for _ in range(size)], {}
        pipe.send("seated")
        await asyncio.wait_for(asyncio.gather(*(follow(each, heard) for each in sockets)), 180)
        pipe.send(heard)

    asyncio.run(watch())


async def play(links):
    pauses, sent = random.Random(1), {}
    async with dial(links["white"]) as white, dial(links["black"]) as black:
        await white.recv()
        game = json.loads(await white.recv())["game"]
        heard = {white: {}, black: {}}
        following = [asyncio.create_task(follow(seat, heard[seat])) for seat in heard]
        for version in range(PRESSES + 1):
            await asyncio.sleep(pauses.uniform(0.05, 0.15))
            mover, opponent = (white, black) if version % 2 else (black, white)
            sent[version + 1] = now(), opponent
            request = {"id": str(version), "game": game, "version": version, "do": "press"}
            await mover.send(json.dumps(request))
        await asyncio.wait_for(asyncio.gather(*following), 10)
    return {v: (at, heard[opponent][v]) for v, (at, opponent) in sent.items() if v > 1}


def measure(size):
    with tempfile.TemporaryDirectory() as home:
        host = HostProcess("host", "90+30", "--headless", "--port", "0", env=private_home(home))
        ours, theirs = multiprocessing.Pipe()
        room = multiprocessing.Process(target=crowd, args=(host.links["watch"], size, theirs))
        try:
            room.start()
            assert ours.poll(60), "the spectators did not connect"
            ours.recv()
            presses = asyncio.run(play(host.links))
            assert ours.poll(60), "a spectator was lost"
            everyone = ours.recv()
        finally:
            room.kill()
            host.close()
    to_opponent = [1000 * (arrived - at) for at, arrived in presses.values()]
    return to_opponent, [1000 * (everyone[v] - at) for v, (at, _) in presses.items()]


def main():
    alone, crowded = map(measure, CROWDS)

    def spread(values):
        return f"{median(values):.1f} ms median, {percentile(values, 0.99):.1f} ms p99"

    table(
        ["A press reaches", "1 spectator", f"{CROWDS[1]} spectators", "Ratio at p99"],
        [
            [
                who,
                spread(few),
                spread(many),
                f"{percentile(many, 0.99) / percentile(few, 0.99):.1f}×",
            ]
            for who, few, many in zip(
                ("the opponent", "every spectator"), alone, crowded, strict=True
            )
        ],
    )


if __name__ == "__main__":
    main()
