"""A servicer's tables, account files and bank files, read into records."""
