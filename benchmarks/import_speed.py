"""Time `atwork import` on a synthetic study of the paper's size.

python benchmarks/import_speed.py [--scale 10]
python benchmarks/import_speed.py --messages 1000000
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

PARTICIPANTS, TURNS, PROMPT_WORDS, RESPONSE_WORDS, REPORT_WORDS = 34, 36, 40, 535, 4000
QUOTES_PER_RESPONSE, SUBTASKS, GRADED = 5, 96, 74
LOG_WORDS = (15, 85)  # of a prompt and of a response
Quote = tuple[int, int, str]


def prose(draw: random.Random, length: int) -> list[str]:
    """Words of a skewed vocabulary, with the line breaks and emoji that upset offsets."""
    return [
        draw.choices([f"w{int(draw.paretovariate(0.4)) % 9000}", "end.\r\nNext", "📈"], [96, 3, 1])[
            0
        ]
        for _ in range(length)
    ]


def chat(draw: random.Random) -> tuple[dict, str, list[Quote]]:
    """One conversation, as an export and as the pasted page on which it was coded."""
    mapping, page, quotes = {}, "", []
    for number in range(2 * TURNS):
        role, label, length = (
            ("assistant", "ChatGPT said:", RESPONSE_WORDS)
            if number % 2
            else ("user", "You said:", PROMPT_WORDS)
        )
        words = prose(draw, length)
        page += f"{label}\r\n"
        offset = len(page.encode("utf-16-le")) // 2
        for first in draw.sample(range(1, length - 30), QUOTES_PER_RESPONSE * (number % 2)):
            quote = " ".join(words[first : first + 30])
            start = offset + len(" ".join(words[:first]).encode("utf-16-le")) // 2 + 1
            quotes.append((start, start + len(quote.encode("utf-16-le")) // 2, quote))
        page += " ".join(words) + "\r\n"
        # The export's Markdown differs from the page, so every quotation must be searched for.
        content = {"content_type": "text", "parts": [f"**{words[0]}** {' '.join(words[1:])}"]}
        message = {"author": {"role": role}, "content": content}
        mapping[str(number)] = {"parent": str(number - 1) if number else None, "message": message}
    return {"mapping": mapping, "current_node": str(2 * TURNS - 1)}, page, quotes


def write_raw_files(raw: Path, participants: int) -> None:
    import docx
    from openpyxl import Workbook

    draw = random.Random(1)
    for name in ("chats", "reports"):
        (raw / name).mkdir()
    (raw / "outline.txt").write_text("".join(f"{n} Task {n}\n" for n in range(1, SUBTASKS + 1)))
    book, sources, grades = Workbook(write_only=True), [], []
    sheet = book.create_sheet()
    sheet.append(["Document", "Quotation Content", "Codes"])
    with zipfile.ZipFile(raw / "project.qdpx", "w", zipfile.ZIP_DEFLATED) as project:
        for who in (f"P{number}" for number in range(participants)):
            export, page, quotes = chat(draw)
            (raw / "chats" / f"{who}.json").write_text(json.dumps([export]))
            project.writestr(f"sources/{who}.txt", page)
            sources.append(f'<TextSource name="{who}" plainTextPath="internal://{who}.txt">')
            for start, end, quote in quotes:
                code = draw.randint(1, SUBTASKS)
                sheet.append([who, quote, f"Task {code}"])
                sources.append(
                    f'<PlainTextSelection startPosition="{start}" endPosition="{end}">'
                    f'<Coding><CodeRef targetGUID="{code}"/></Coding></PlainTextSelection>'
                )
            sources.append("</TextSource>")
            report = docx.Document()
            for _ in range(REPORT_WORDS // 100):
                report.add_paragraph(" ".join(prose(draw, 100)))
            report.save(str(raw / "reports" / f"{who}.docx"))
            grades += [(who, n, "G", draw.randint(0, 5), 3) for n in range(1, GRADED + 1)]
        codes = "".join(f'<Code guid="{n}" name="Task {n}"/>' for n in range(1, SUBTASKS + 1))
        project.writestr(
            "project.qde",
            f"<Project><CodeBook><Codes>{codes}</Codes></CodeBook>"
            f"<Sources>{''.join(sources)}</Sources></Project>",
        )
    book.save(raw / "quotations.xlsx")
    with (raw / "grades.csv").open("w", newline="") as file:
        header = ("Participant", "Subtask", "Grader", "Completeness", "Output quality")
        csv.writer(file).writerows([header, *grades])


def write_log(path: Path, messages: int) -> None:
    """Conversations of 20 messages, five to a person, with a hundred going on at once."""
    draw, start = random.Random(1), datetime(2026, 3, 4)
    texts = [[" ".join(prose(draw, length)) for _ in range(500)] for length in LOG_WORDS]
    header = ("user_id", "session_id", "timestamp", "role", "content")
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        if path.suffix == ".csv":
            writer.writerow(header)
        for number in range(messages):
            chat, side = number // 2000 * 100 + number % 100, number // 100 % 2
            sent = (start + timedelta(seconds=number)).isoformat()
            text = f"{number} {draw.choice(texts[side])}"
            row = (f"P{chat // 5}", f"s{chat}", sent, ("user", "assistant")[side], text)
            if path.suffix == ".csv":
                writer.writerow(row)
            else:
                print(json.dumps(dict(zip(header, row, strict=True))), file=file)


def measure_logs(folder: Path, messages: int, suffixes: list[str]) -> None:
    for suffix in suffixes:
        study, log = folder / suffix, folder / f"log.{suffix}"
        study.mkdir()
        (study / "dbt_project.yml").write_text("name: study\n")
        write_log(log, messages)
        print(f"{messages:,} messages, {log.stat().st_size / 2**20:,.0f} MiB")
        measure(study, "transcripts", log)


def measure(study: Path, kind: str, path: Path, *options: str) -> None:
    command = [sys.executable, "-c", "from atwork.cli.main import main; main()", "import", kind]
    started = time.perf_counter()
    with subprocess.Popen(
        [*command, path, "--study", study, *options], stdout=subprocess.PIPE, text=True
    ) as process:
        added = process.stdout.read().splitlines()[-1:] if process.stdout else []
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The import of {path.name} failed.")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{path.name:16} {time.perf_counter() - started:5.1f} s  "
        f"{usage.ru_utime + usage.ru_stime:5.1f} CPU s  {peak:5.0f} MiB  {added[0]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the participants")
    parser.add_argument("--messages", type=int, help="time a log of this length instead")
    parser.add_argument("--log", nargs="+", choices=["csv", "jsonl"], default=["csv", "jsonl"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.messages:
            measure_logs(folder, options.messages, options.log)
            return
        (folder / "dbt_project.yml").write_text("name: study\n")
        # Apart, because a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_raw_files, folder, PARTICIPANTS * options.scale).result()
        measure(folder, "decomposition", folder / "outline.txt")
        measure(folder, "transcripts", folder / "chats")
        measure(folder, "reports", folder / "reports")
        measure(folder, "grades", folder / "grades.csv")
        measure(folder, "codes", folder / "project.qdpx", "--coder", "A")
        measure(folder, "codes", folder / "quotations.xlsx", "--coder", "B")


if __name__ == "__main__":
    main()
