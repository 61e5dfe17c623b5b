"""Lost Cities' own part of the report."""
