import pytest


@pytest.fixture
def evaluate(kith, tmp_path):
    """Runs `kith evaluate`, and gives each table's rows by model, or the reason why it was left out."""

    def run(*arguments):
        found = {}
        for line in kith.json("evaluate", *arguments, "--out", tmp_path / "out"):
            if "left_out" in line:
                found[line["left_out"]] = line["reason"]
            elif "note" in line:
                found[line["table"]] = {"note": line["note"]}
            elif "first" in line:
                found[line["table"]][line["first"], line["second"], line["measure"]] = line
            elif "table" in line:
                found[line["table"]][line.get("model") or line["list"]] = line
        return found

    return run


@pytest.fixture
def refused(kith, tmp_path):
    return lambda *arguments: kith.run("evaluate", *arguments, "--out", tmp_path / "out", fails=True).stderr
