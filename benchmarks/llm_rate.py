"""The share of the ideal rate that `llm` reaches: python -m benchmarks.llm_rate TEXTS

A stand-in server answers every call after a fixed delay, so the ideal is calls at once / delay.
The whole command is timed, from the start of Python, and then again with its replies stored.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
import time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts")
    parser.add_argument("--train")
    parser.add_argument("--concurrency", type=int, default=16)
    parser.add_argument("--delay", type=float, default=0.2)
    options = parser.parse_args()
    command = [sys.executable, "-m", "baobian", "predict", "sentence", options.texts]
    command += ["--method", "llm", "--set", f"concurrency={options.concurrency}"]
    command += ["--train", options.train] if options.train else []
    arrivals = []

    def reply(request: object) -> dict[str, str]:
        arrivals.append(time.perf_counter())
        return {"label": "positive"}

    stand_in = importlib.import_module("tests.llm_stand_in").StandIn(reply, options.delay)
    with stand_in as server, tempfile.TemporaryDirectory() as home:
        environment = os.environ | server.environment | {"BAOBIAN_HOME": home}

        def seconds() -> float:
            start = time.perf_counter()
            subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
            return time.perf_counter() - start

        whole, calls = seconds(), len(arrivals)
        ideal = calls * options.delay / options.concurrency
        calling = arrivals[-1] - arrivals[0] + options.delay
        print(f"{calls} calls, {server.most_at_once} at once. Ideal: {ideal:.1f} s")
        print(f"First call to last reply: {calling:.1f} s, {ideal / calling:.1%} of the ideal rate")
        print(f"Whole command: {whole:.1f} s, {ideal / whole:.1%} of the ideal rate")
        print(f"Again: {seconds():.1f} s, {len(arrivals) - calls} calls")


if __name__ == "__main__":
    main()
