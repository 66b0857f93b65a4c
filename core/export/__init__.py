"""A fitted model as code, a workbook, a document or a picture; columns as CSV."""
