"""Files that pack other files: archives, documents, mail and saved web pages."""
