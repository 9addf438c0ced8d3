--- mjchanged checkpoint
return require("mjchanged.cli.records.writing").command("checkpoint", 'mjchanged checkpoint -m "half done"')
