"""Text in pictures, by the PP-OCR networks that ship with RapidOCR."""
