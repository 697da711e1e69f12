import duckdb
from importing.builders import chatgpt, pasted, pdf, qdpx, select, word, workbook
from studies import build

from atwork.study.scaffold import new_study

RATE = "A discount rate of 9.4% suits a small kiln maker."
VALUE = "The terminal value is 4,189 at steady growth."
PROMPT, REPLY = "Value the kiln maker.", f"{RATE}\n{VALUE}"
GRADES = "Participant,Grader,Completeness [Discount rate],Output quality [Discount rate]\n"


def built_scores(study):
    build(study.folder)
    with duckdb.connect(study.folder / "study.duckdb", read_only=True) as database:
        return database.sql(
            "select participant_id, subtask_id, number_matches, output_quality,"
            " round(semantic_similarity, 6), round(composite_usage, 6)"
            " from fct_participant_subtasks order by all"
        ).fetchall()


def test_raw_files_build_and_a_second_cohort_leaves_the_first_as_it_was(study):
    study.folder = study.raw.parent / "kiln"
    new_study(study.folder)
    settings = study.folder / "dbt_project.yml"
    settings.write_text(settings.read_text() + "  reference_cohorts: [pilot]\n")
    outline = "0 Value the firm\n  1 Discount rate\n  2 Terminal value (after 1)\n"
    study.run("decomposition", study.file("outline.txt", outline))

    page = pasted(PROMPT, REPLY)
    coded = (page, [select(page, RATE, "Discount rate"), select(page, VALUE, "Terminal value")])
    export = [chatgpt(PROMPT, REPLY.replace("9.4%", "**9.4%**"))]
    study.run("transcripts", study.file("007.json", export), "--cohort", "pilot")
    project = study.file("project.qdpx", qdpx({"007.docx": coded, "P2.docx": coded}))
    study.run("codes", project, "--cohort", "pilot")
    study.file("reports/007.docx", word("We discount at 9.4%, which suits a small maker."))
    study.file("reports/P2.pdf", pdf("Growth is steady, so the terminal value is 4,189."))
    study.run("reports", study.raw / "reports")
    study.run("grades", study.file("grades.csv", f"{GRADES}007,G,5,4 - Good\nP2,G,1,0\n"))
    pilot = built_scores(study)
    assert [row[:4] for row in pilot] == [
        ("007", "1", 1, 4),
        ("007", "2", 0, None),
        ("P2", "1", 0, 0),
        ("P2", "2", 1, None),
    ]
    assert len({row[5] for row in pilot} - {None}) == 4

    seeds = {name: saved for name, saved in study.snapshot().items() if name.startswith("seeds/")}
    study.run("transcripts", study.file("P3.txt", page), "--cohort", "main")
    sheet = workbook(Q=[["Document", "Quotation Content", "Codes"], ["P3", RATE, "Discount rate"]])
    study.run("codes", study.file("quotations.xlsx", sheet), "--coder", "A")
    study.run("reports", study.file("P3.xlsx", workbook(Memo=[[RATE], [RATE]])))
    study.run("grades", study.file("more.csv", f"{GRADES}P3,G,5,5\n"))
    assert all((study.folder / name).read_bytes().startswith(old) for name, old in seeds.items())
    *earlier, added = built_scores(study)
    assert earlier == pilot
    assert added[:4] == ("P3", "1", 2, 5)
    # An outlier, which would have moved the others had the scale been fitted again.
    assert added[5] > max(row[5] for row in pilot)
