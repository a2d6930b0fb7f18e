"""What has been typed or chosen in a PDF's form, which is no part of its pages' text."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def form_of(pdf: Any) -> Iterator[Any]:
    """Give the form, or None. `init_forms` would tell users to build PDFium anew for XFA."""
    from pypdfium2 import raw

    settings = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(pdf, settings) if pdf.get_formtype() else None
    try:
        yield form
    finally:
        if form:
            raw.FPDFDOC_ExitFormFillEnvironment(form)


def values_on(page: Any, form: Any) -> Iterator[str]:
    from pypdfium2 import raw

    for number in range(raw.FPDFPage_GetAnnotCount(page) if form else 0):
        field = raw.FPDFPage_GetAnnot(page, number)
        value = _value(field, form)
        raw.FPDFPage_CloseAnnot(field)
        if value:
            yield value


def _value(field: Any, form: Any) -> str:
    from pypdfium2 import raw

    worded = raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX
    if (
        raw.FPDFAnnot_GetFormFieldType(form, field) not in worded
        or raw.FPDFAnnot_GetFlags(field) & raw.FPDF_ANNOT_FLAG_HIDDEN
        or raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    size = raw.FPDFAnnot_GetFormFieldValue(form, field, None, 0)
    units = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetFormFieldValue(form, field, units, size)
    return "\n".join(bytes(units)[:-2].decode("utf-16-le", "replace").strip().splitlines())
