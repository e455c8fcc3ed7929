"""Writes a made-up homework and its Canvas download in the current folder.

The homework is config.toml and cases/. The download is submissions.zip, with roster.csv. For
mirror-install, the 30 students hand in the solutions under reference/, the things that students
send by mistake, and programs that misbehave, each within bounds that make it harmless.
"""

import io
import sys
import zipfile
from pathlib import Path

SOLUTIONS = Path(__file__).resolve().parent.parent / "reference" / "mirror-install"
HEADERS = ["cstdio", "cstdlib", "cstring", "ctime", "iostream", "unistd.h"]
LATE = {4, 12, 23}

CONFIG = """\
[homework.hw1]
problems = { stairs = 5, stats = 5, mirror-install = 10 }
late_penalty = 10

[problems.stairs]

[problems.stats]
submit = ["stats.py"]
"""
CASES = {
    "stairs/one": ("1", "1"),
    "stairs/five": ("5", "8"),
    "stairs/many": ("80", "37889062373143906"),
    "stats/odd": ("3 1 2", "2.0"),
    "stats/even": ("4 1 3 2", "2.5"),
}
STAIRS = b"a = b = 1\nfor _ in range(int(input())):\n    a, b = b, a + b\nprint(a)\n"
STATS = b"""\
xs = sorted(map(int, input().split()))
print((xs[len(xs) // 2] + xs[(len(xs) - 1) // 2]) / 2)
"""

Files = dict[str, bytes]


def solution(path: str, name: str = "") -> Files:
    return {
        name or "mirror_install" + Path(path).suffix: (SOLUTIONS / path).read_bytes()
    }


def right_except(condition: str, statements: str) -> Files:
    """A right solution that first runs `statements` if the input meets `condition`."""
    includes = "".join(f"#include <{header}>\n" for header in HEADERS)
    early = (
        f"const int early = [] {{ if ({condition}) {{ {statements} }} return 0; }}();\n"
    )
    right = (SOLUTIONS / "accepted/solution.cpp").read_bytes()
    return {"mirror-install.cpp": (includes + early).encode() + right}


def on_the_smallest_houses(statements: str) -> Files:
    return right_except("std::cin.peek() == '2'", statements)


def zipped(files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(zipfile.ZipInfo(name), content)
    return archive.getvalue()


def mirror_programs() -> list[Files]:
    right = solution("accepted/solution.cpp")
    first_arrival = solution("wrong_answer/first_arrival.cpp", "MirrorInstall.cpp")
    touching_doors = solution("wrong_answer/touching_doors.cpp")
    from_a_mac = solution("accepted/solution.cpp", "lab/main.cpp") | {
        "__MACOSX/._lab": b""
    }
    return [
        right,
        first_arrival,
        solution("accepted/solution.py"),
        touching_doors,
        on_the_smallest_houses("while (std::clock() < 20 * CLOCKS_PER_SEC) {}"),
        {"mirror_install.zip": zipped(solution("accepted/Main.java", "Main.java"))},
        first_arrival,
        {"report.pdf": b"%PDF-1.7\n"},
        solution("accepted/solution.rs"),
        solution("wrong_answer/ray_stops.py"),
        on_the_smallest_houses("std::abort();"),
        first_arrival,
        {"mirror_install.zip": zipped(from_a_mac)},
        {"mirror_install.cpp": b"int main() { return mirrors; }\n"},
        touching_doors,
        right | {"notes.pdf": b"%PDF-1.7\n"},
        on_the_smallest_houses(
            "auto all = (volatile char*)std::malloc(400 << 20);"
            "for (int at = 0; at < 400 << 20; at += 4096) all[at] = 1;"
        ),
        solution("wrong_answer/door_on_border.cpp"),
        right,
        first_arrival,
        right_except("true", 'std::puts("<b>debug</b> \\033[2J ##[error]");'),
        {"mirror_install.zip": zipped(right)[:100]},
        solution("accepted/solution.cpp", "mirror_install-2.cpp"),
        on_the_smallest_houses(
            'for (int line = 0; line < 100000; line++) std::printf("%999d\\n", 0);'
        ),
        touching_doors,
        # No case has a house of three rows, so only a stress test catches this one.
        right_except("std::cin.peek() == '3'", 'std::puts("0"); std::exit(0);'),
        on_the_smallest_houses("sleep(20);"),
        {"mirror_install.zip": zipped({"../../grades.csv": b""} | right)},
        solution("wrong_answer/door_on_border.cpp"),
        right,
    ]


def small_programs(number: int) -> Files:
    """What the student with this number hands in for stairs and stats."""
    names = {2: "Stairs-1.py", 9: "hw1_stairs.py", 16: "q1.py"}
    files = {names.get(number, "stairs.py"): STAIRS, "stats.py": STATS}
    if number % 5 == 0:
        files["stats.py"] = STATS.replace(b"(len(xs) - 1)", b"len(xs)")
    if number == 7:
        del files["stats.py"]
    return files


def write_homework() -> None:
    Path("config.toml").write_text(CONFIG, encoding="utf-8")
    for name, (question, answer) in CASES.items():
        case = Path("cases", name)
        case.parent.mkdir(parents=True, exist_ok=True)
        case.with_suffix(".in").write_text(question + "\n", encoding="utf-8")
        case.with_suffix(".out").write_text(answer + "\n", encoding="utf-8")


def main() -> None:
    if any(Path().iterdir()):
        sys.exit("run this in an empty folder, since it writes config.toml and cases/")
    write_homework()
    download: Files = {}
    roster = ["Student,ID,Section,Homework 1 (501)", "    Points Possible,,,20.00"]
    for number, files in enumerate(mirror_programs(), start=1):
        late = "_LATE" if number in LATE else ""
        for name, content in (small_programs(number) | files).items():
            upload = 70001 + len(download)
            download[f"student{number:02}{late}_{1000 + number}_{upload}_{name}"] = (
                content
            )
        roster.append(f"Student {number:02},{1000 + number},Section 1,")
    Path("submissions.zip").write_bytes(zipped(download))
    Path("roster.csv").write_text("\n".join(roster) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
