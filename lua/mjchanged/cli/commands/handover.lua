--- mjchanged handover
return require("mjchanged.cli.records.writing").command("handover", "mjchanged handover -F notes.md")
