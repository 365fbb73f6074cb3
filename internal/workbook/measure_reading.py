"""Measure the workbook reader, and python-calamine beside it, on Linux.

From the root of the repository:

    micromamba create -y -p /tmp/calamine -c conda-forge python-calamine
    /tmp/calamine/bin/python internal/workbook/measure_reading.py

Prints the figures in docs/performance.md. Each line is a process of its own, and
each CPU time is the best of its rounds.
"""

import os
import re
import subprocess
import sys
import tempfile

# name, shape, rows, rounds, and whether python-calamine reads it too
CASES = [
    ("100,000 × 25", "records", 100_000, 5, True),
    ("1,000,000 × 25", "records", 1_000_000, 2, False),
    ("1,000,000 empty styled rows", "empty", 1_000_000, 2, False),
    ("1,000,000 rows with a cell at XFD", "far", 1_000_000, 2, False),
]

CALAMINE = """
import sys, time, timeit
from python_calamine import CalamineWorkbook
read = lambda: CalamineWorkbook.from_path(sys.argv[1]).get_sheet_by_index(0).to_python()
print(min(timeit.repeat(read, timer=time.process_time, number=1, repeat=int(sys.argv[2]))))
"""


def run(*command):
    """Return what a command prints, and its peak resident memory in MiB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed:\n{output}")
    return output, usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as folder:
        benchmark, workbook = f"{folder}/formats.test", f"{folder}/large.xlsx"
        run("go", "test", "-c", "-o", benchmark, "./internal/workbook/formats")
        print("| Workbook | File | Reader | CPU time | × inflating | Peak memory |\n|---|---|---|---|---|---|")
        for name, shape, rows, rounds, with_calamine in CASES:
            with open(workbook, "wb") as out:
                subprocess.run(["go", "run", "./internal/workbook/largeworkbook", f"-shape={shape}", f"-rows={rows}"], stdout=out, check=True)
            output, peak = run(benchmark, "-test.run=^$", "-test.bench=Large", f"-test.benchtime={rounds}x", f"-workbook={workbook}")
            seconds = {what: float(value) for value, what in re.findall(r"([\d.]+) (read|inflate)-s", output)}
            results = [("ours", seconds["read"], peak)]
            if with_calamine:
                output, peak = run(sys.executable, "-c", CALAMINE, workbook, str(rounds))
                results.append(("python-calamine", float(output), peak))
            size = os.path.getsize(workbook) / 2**20
            for reader, time, peak in results:
                print(f"| {name} | {size:.0f} MiB | {reader} | {time:.2f} s | {time / seconds['inflate']:.1f} | {peak:.0f} MiB |", flush=True)


if __name__ == "__main__":
    main()
