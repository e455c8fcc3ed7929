import sys
from pathlib import Path

if len(sys.argv) not in (2, 3):
    print("usage: number FROM [TO]", file=sys.stderr)
    sys.exit(2)
try:
    lines = Path(sys.argv[1]).read_text().splitlines()
except OSError:
    sys.exit(f"cannot open {sys.argv[1]}")
text = "".join(f"{number}: {line}\n" for number, line in enumerate(lines, 1))
if len(sys.argv) == 3:
    Path(sys.argv[2]).write_text(text)
else:
    print(text, end="")
