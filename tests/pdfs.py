"""Writes the plainest PDF that has given pages."""

_FONT = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
_IMAGE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
PICTURE = None  # a page that is only an image, as in a scan


def pdf_of(pages, title="", scanned=False, fields=()):
    """`scanned` puts a picture under each text. `fields` are those of a form on every page."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    widgets = " ".join(f"{5 + 2 * len(pages) + number} 0 R" for number in range(len(fields)))
    form = f"/AcroForm<</Fields[{widgets}]>>" if fields else ""
    objects = [f"<</Type/Catalog/Pages 2 0 R{form}>>"]
    objects += [f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    objects += [_FONT, f"<</Title({title})>>"]
    for page in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Annots[{widgets}]"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        content = _IMAGE if scanned or page is PICTURE else ""
        if page is not PICTURE:
            lines = "".join(f"({line})' " for line in page.split("\n"))
            content += f"BT /F 9 Tf 11 TL 40 760 Td {lines}ET"
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    objects += [f"<</Subtype/Widget/Rect[0 0 99 20]{field}>>" for field in fields]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R>>"
    return f"{body}{table}{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode("cp1252")
