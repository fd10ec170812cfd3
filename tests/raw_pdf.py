"""One-page PDFs written operator by operator, for drawings that no plotting library would produce."""

from chartloom.documents.limits import Limits
from chartloom.documents.pdf import open_pdf

RESOURCES = """<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>
/XObject << /Form 5 0 R /Image 6 0 R >>
/ExtGState << /Clear << /ca 0 /CA 0 >> /Half << /ca 0.5 /CA 0.5 >> >>
/Shading << /Blues 7 0 R >> /Pattern << /Blues << /PatternType 2 /Shading 7 0 R >> >> >>"""
BLUES = """<< /ShadingType 2 /ColorSpace /DeviceRGB /Coords [0 0 0 300] /Extend [true true]
/Function << /FunctionType 2 /Domain [0 1] /C0 [0 0 0.6] /C1 [0 0 1] /N 1 >> >>"""


def raw_pdf(content, form="", page=""):
    """The page is 400 by 300 points. `content` may use /F, /Form, /Image (20 by 10 pixels), /Clear, /Half, /Blues."""

    def stream(keys, data):
        return f"<< {keys} /Length {len(data)} >>\nstream\n{data}\nendstream"

    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 300] /Contents 4 0 R /Resources {RESOURCES} {page} >>",
        stream("", content),
        stream(f"/Subtype /Form /BBox [-400 -300 400 300] /Resources {RESOURCES}", form),
        stream("/Subtype /Image /Width 20 /Height 10 /BitsPerComponent 8 /ColorSpace /DeviceGray", "@" * 200),
        BLUES,
    ]
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{text}xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF".encode()
    )


def page_of(content, **parts):
    return open_pdf(raw_pdf(content, **parts), Limits()).page(0)
