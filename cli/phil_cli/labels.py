"""Shows classifiers' reports and their predictions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from phil_cli.output import counted, plain, tell, write_json
from phil_cli.tables import show_table

if TYPE_CHECKING:
    from phil.labelling.classifier import Prediction
    from phil.labelling.reports import Report

_ROUGH = 5  # examples of a class; with fewer, too few are held out to calibrate by


def show_report(report: "Report") -> None:
    from msgspec.structs import asdict

    sizes = f"{counted(report.examples, 'example')} of {len(report.classes):,} classes"
    fields, concepts = ", ".join(report.text_fields), counted(report.concepts, "concept")
    own = " of its own" * report.own_network
    print(plain(f'Trained "{report.name}" on {sizes}, reading {fields}, with {concepts}{own}.'))
    left_out = {
        "no label": report.unlabelled,
        "several labels": report.multilabelled,
        "no text": report.textless,
    }
    for cause, rows in left_out.items():
        if rows:
            print(f"Left out {counted(rows, 'row')} with {cause}.")
    if rare := sum(each.examples < _ROUGH for each in report.classes):
        print(f"Probabilities are rough for the classes with under {_ROUGH} examples: {rare:,}.")
    if report.accuracy is None:
        print("Its accuracy is unknown, since no class has two different examples.\n")
    else:
        print(f"Cross-validated accuracy: {report.accuracy:.1%} of {report.tested:,}.\n")
    show_table([asdict(each) | {"label": str(each.label)} for each in report.classes], False, "")


def show_predictions(predictions: "Iterable[Prediction]", field: str | None, as_json: bool) -> None:
    shown = written = unknown = 0
    for each in predictions:
        shown, written, unknown = shown + 1, written + bool(each.written), unknown + each.unknown
        if as_json:
            write_json(each)
            continue
        mark = "  (no known word)" * each.unknown
        print(plain(f"{each.id}  {each.label}  {min(each.probability, 0.999):.1%}{mark}"))
        for kind, reasons in ("words", each.words), ("concepts", each.concepts):
            if reasons:
                parts = (f"{reason.text} +{reason.weight:.2f}" for reason in reasons)
                print(plain(f"    {kind}: {'; '.join(parts)}"))
    if not shown:
        tell("There was no text to label.")
    if unknown:
        tell(f"warning: {counted(unknown, 'text')} had no known word, and so got only a guess")
    if field is not None:
        others = "; the others have a value there, or too unsure a label" * (written < shown)
        tell(f'Wrote "{field}" into {written:,} of {counted(shown, "document")}{others}.')


def summary_of(report: "Report") -> dict[str, Any]:
    names = "name", "model", "label_field", "examples"
    figures = {"classes": len(report.classes), "accuracy": report.accuracy}
    return {name: getattr(report, name) for name in names} | figures
