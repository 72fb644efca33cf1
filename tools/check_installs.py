"""Installs the last commit from a wheel and from git, and uses each outside the checkout.

Each must run the three checks, read a scan and serve the desk, and stay within its size.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

REPOSITORY = Path(__file__).resolve().parents[1]
MOST_MEGABYTES = 500
SECONDS_TO_ANSWER = 60
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
SCAN = """
import sys, pypdfium2
pypdfium2.PdfDocument(sys.argv[1])[0].render(scale=2).to_pil().save("scan.png")
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "venv")
        scripts = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
        subprocess.run([*PIP, "wheel", "--no-deps", "-w", folder, REPOSITORY], check=True)
        (wheel,) = folder.glob("*.whl")
        installs = {
            "wheel": ["-c", REPOSITORY / "requirements-dev.txt", f"{wheel}[ocr]"],
            "git": ["--force-reinstall", "--no-deps", f"git+{REPOSITORY.as_uri()}"],
        }
        for kind, arguments in installs.items():
            subprocess.run(
                [*PIP, "--python", scripts / "python", "install", *arguments], check=True
            )
            os.environ["TIEOUT_HOME"] = str(folder / f"{kind}-data")
            run_checks(scripts, folder)
            open_desk(scripts, folder)
            size = megabytes(folder / "venv")
            require(size < MOST_MEGABYTES, f"The {kind} install takes {size} MB.")
            print(f"The {kind} install, of {size} MB, runs the three checks, OCR and the desk.")


def run_checks(scripts: Path, folder: Path) -> None:
    subprocess.run([scripts / "tieout", "demo", "-o", "demo.html"], check=True, cwd=folder)
    (examples,) = folder.glob("venv/**/site-packages/tieout/examples")
    stub = examples / "income" / "loan-1042" / "owen-2026-09-15.pdf"
    subprocess.run([scripts / "python", "-c", SCAN, stub], check=True, cwd=folder)
    files = ["scan.png", examples / "filing", examples / "plan" / "account.txt"]
    command = [scripts / "tieout", "check", *files, "--format", "jsonl"]
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True).stdout
    kinds = {json.loads(line).get("kind") for line in printed.splitlines()}
    require(kinds >= {"stub", "draft", "account"}, f"The checks gave only {kinds}.")


def open_desk(scripts: Path, folder: Path) -> None:
    command = [scripts / "tieout", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as desk:
        try:
            found = (re.search(r"(http://\S+/)\S*", line) for line in desk.stdout)
            address = next(filter(None, found), None)
            require(address, "The desk did not start.")
            get = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open
            page = get(address[0], timeout=SECONDS_TO_ANSWER).read().decode()
            sheet = re.search(r'href="/([^"]+\.css[^"]*)"', page)
            require(sheet and get(address[1] + sheet[1]).read(), "The desk has no style sheet.")
        finally:
            desk.terminate()


def megabytes(folder: Path) -> int:
    sizes = (Path(at, name).lstat().st_size for at, _, names in os.walk(folder) for name in names)
    return round(sum(sizes) / 1e6)


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(fault)


if __name__ == "__main__":
    main()
