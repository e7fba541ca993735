# What stands behind the installed headers.
