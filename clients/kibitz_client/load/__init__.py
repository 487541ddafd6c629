"""The load tester behind `kibitz load`. Its interface is that command, its scenario files and its JSON."""
