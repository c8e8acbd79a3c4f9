from audit.cli.main import regrade

regrade(prog_name="regrade")
