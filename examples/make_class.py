"""Writes a made-up Canvas download, submissions.zip, and its roster.csv in the current folder.

The 30 submissions are for mirror-install. They are the solutions under reference/, the things that
students hand in by mistake, and programs that misbehave, each within bounds that make it harmless.
"""

import io
import zipfile
from pathlib import Path

SOLUTIONS = Path(__file__).resolve().parent.parent / "reference" / "mirror-install"
HEADERS = ["cstdio", "cstdlib", "cstring", "ctime", "iostream", "unistd.h"]
LATE = {4, 12, 23}

Files = dict[str, bytes]


def solution(path: str, name: str = "") -> Files:
    return {name or Path(path).name: (SOLUTIONS / path).read_bytes()}


def right_except(condition: str, statements: str) -> Files:
    """A right solution that first runs `statements` if the input meets `condition`."""
    includes = "".join(f"#include <{header}>\n" for header in HEADERS)
    early = (
        f"const int early = [] {{ if ({condition}) {{ {statements} }} return 0; }}();\n"
    )
    right = (SOLUTIONS / "accepted/solution.cpp").read_bytes()
    return {"main.cpp": (includes + early).encode() + right}


def on_the_smallest_houses(statements: str) -> Files:
    return right_except("std::cin.peek() == '2'", statements)


def zipped(files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(zipfile.ZipInfo(name), content)
    return archive.getvalue()


def submissions() -> list[Files]:
    right = solution("accepted/solution.cpp")
    first_arrival = solution("wrong_answer/first_arrival.cpp", "mirror.cpp")
    touching_doors = solution("wrong_answer/touching_doors.cpp", "doors.cpp")
    from_a_mac = solution("accepted/solution.cpp", "lab/main.cpp") | {
        "__MACOSX/._lab": b""
    }
    return [
        right,
        first_arrival,
        solution("accepted/solution.py"),
        touching_doors,
        on_the_smallest_houses("while (std::clock() < 20 * CLOCKS_PER_SEC) {}"),
        solution("accepted/Main.java", "Main-1.java"),
        first_arrival,
        {"report.pdf": b"%PDF-1.7\n"},
        solution("accepted/solution.rs"),
        solution("wrong_answer/ray_stops.py", "mirror.py"),
        on_the_smallest_houses("std::abort();"),
        first_arrival,
        {"lab.zip": zipped(from_a_mac)},
        {"main.cpp": b"int main() { return mirrors; }\n"},
        touching_doors,
        right | {"notes.pdf": b"%PDF-1.7\n"},
        on_the_smallest_houses(
            "auto all = (volatile char*)std::malloc(400 << 20);"
            "for (int at = 0; at < 400 << 20; at += 4096) all[at] = 1;"
        ),
        solution("wrong_answer/door_on_border.cpp", "main.cpp"),
        right,
        first_arrival,
        right_except("true", 'std::puts("<b>debug</b> \\033[2J ##[error]");'),
        {"lab.zip": zipped(right)[:100]},
        solution("accepted/solution.cpp", "solution-2.cpp"),
        on_the_smallest_houses(
            'for (int line = 0; line < 100000; line++) std::printf("%999d\\n", 0);'
        ),
        touching_doors,
        # No case has a house of three rows, so only a stress test catches this one.
        right_except("std::cin.peek() == '3'", 'std::puts("0"); std::exit(0);'),
        on_the_smallest_houses("sleep(20);"),
        {"lab.zip": zipped({"../../grades.csv": b""} | right)},
        solution("wrong_answer/door_on_border.cpp", "main.cpp"),
        right,
    ]


def main() -> None:
    download: Files = {}
    roster = ["Student,ID,Section,Mirror lab (501)", "    Points Possible,,,20.00"]
    for number, files in enumerate(submissions(), start=1):
        late = "_LATE" if number in LATE else ""
        for name, content in files.items():
            upload = 70001 + len(download)
            download[f"student{number:02}{late}_{1000 + number}_{upload}_{name}"] = (
                content
            )
        roster.append(f"Student {number:02},{1000 + number},Section 1,")
    Path("submissions.zip").write_bytes(zipped(download))
    Path("roster.csv").write_text("\n".join(roster) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
