"""What a page is made of, and how it is drawn and worded. Nothing here knows of a run."""
