## For each seed: exports the level, checks it with levelproof, and replays its routes with the project's own player.
##
##   godot --headless --fixed-fps 60 -s addons/levelproof/gate.gd --scene=res://level.tscn --seeds=1..20 --out=tonight
##
##   --seeds=LIST    ranges and seeds, such as 1..100,boss (1)
##   --out=DIR       gets gate.json, and a folder for each seed with its level, its report and replay.json
##   --profile=NAME|FILE   by default the project's levelproof.toml, or else godot
##   --only=CHECKS   as in `levelproof check` (reach); empty for all of them
##   --fail-on=replay   only a route that is not completed fails a level, whatever the check says
##   --program=FILE  levelproof, if it is not on the PATH
##   --mask          as in levelproof_export.gd
##   --player, --actions, --assist, --targets, --set, --frames, --script-errors   as in replay.gd
##
## It exits with 0 for a pass, 1 if a level fails or a route is not completed, 2 for bad input, and 3 if a level is
## inconclusive. See docs/godot.md.
extends "command.gd"

const Program := preload("program.gd")
const RouteReplay := preload("play/route_replay.gd")

const VERDICTS: Dictionary = {EXIT_PASS: "pass", EXIT_FAIL: "fail", EXIT_INCONCLUSIVE: "inconclusive"}
const MAX_SEEDS: int = 1000000


func _own_options() -> Dictionary:
	return {"seeds": "1", "out": "", "targets": "*", "only": "reach", "fail-on": "any"}


func _run() -> Variant:
	if options.values["scene"] == "" or options.values["out"] == "":
		return "give --scene=res://LEVEL.tscn and --out=DIR"
	if options.values["fail-on"] not in ["any", "replay"]:
		return "--fail-on takes any or replay, not '%s'" % options.values["fail-on"]
	var seeds: Variant = _seeds_of(options.values["seeds"])
	if seeds is String:
		return seeds
	var out: String = Options.absolute(options.values["out"])
	# After a crash, CI must not find the verdict of the night before.
	if FileAccess.file_exists(out.path_join("gate.json")):
		DirAccess.rename_absolute(out.path_join("gate.json"), out.path_join("gate.json.stale"))
	var levels: Array[Dictionary] = []
	for seed_text: String in seeds:
		var level: Variant = await _play(seed_text, out.path_join(seed_text.uri_encode()))
		if level is String:
			return "seed %s: %s" % [seed_text, level]
		levels.append(level)
	var verdicts: Array = levels.map(func(level: Dictionary) -> String: return level["verdict"])
	var code: int = EXIT_FAIL if "fail" in verdicts else EXIT_INCONCLUSIVE if "inconclusive" in verdicts else EXIT_PASS
	if code == EXIT_PASS and levels.all(func(level: Dictionary) -> bool: return level["routes"] == 0):
		code = EXIT_INCONCLUSIVE
	print("gate: %s (%d of %d levels pass)" % [VERDICTS[code], verdicts.count("pass"), levels.size()])
	var record: Dictionary = {"format": 1, "verdict": VERDICTS[code], "levels": levels}
	var problem: String = write_json(out.path_join("gate.json"), record)
	if problem != "":
		return problem
	DirAccess.remove_absolute(out.path_join("gate.json.stale"))
	return code


# Returns the seeds, or a String that says what is wrong with the list.
static func _seeds_of(list: String) -> Variant:
	var seeds: Array[String] = []
	for part: String in list.split(",", false):
		var ends: PackedStringArray = part.split("..")
		if ends.size() == 1 and part != ".":
			seeds.append(part)
			continue
		var is_range: bool = ends.size() == 2 and ends[0].is_valid_int() and ends[1].is_valid_int()
		if not is_range or ends[1].to_int() < ends[0].to_int() or ends[1].to_int() - ends[0].to_int() >= MAX_SEEDS:
			return "--seeds: '%s' is no range such as 1..100" % part
		for number: int in range(ends[0].to_int(), ends[1].to_int() + 1):
			seeds.append(str(number).pad_zeros(ends[0].length()))
	return "--seeds is empty" if seeds.is_empty() else seeds


# Returns the level's entry of gate.json, or a String that says what is wrong with the input.
func _play(seed_text: String, folder: String) -> Variant:
	var values: Dictionary = options.values
	await stage.close()
	var program := Program.new(options)
	var code: int = await program.export_and_check(values["scene"], seed_text, folder, values["only"])
	if not VERDICTS.has(code):
		return program.cause()
	stage.seed_text = seed_text
	var replay := RouteReplay.new(stage, gamepad, steering)
	var results: Variant = await replay.play(folder.path_join("routes.json"), values["targets"], values["assist"])
	if results is String:
		return results
	if results.is_empty() and code == EXIT_PASS:
		return "there is no route to replay, for --targets=%s" % values["targets"]
	var record: Dictionary = RouteReplay.record_of(results)
	var report: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("report.json")))
	var verdict: String = record["verdict"]
	if verdict == "pass" and values["fail-on"] == "any":
		verdict = VERDICTS[code]
	var problems: Array = report["findings"].filter(func(one: Dictionary) -> bool: return one["severity"] == "error") \
			+ report["doubts"] + results.filter(func(one: Dictionary) -> bool: return not one["completed"])
	var messages: Array = problems.map(func(one: Dictionary) -> String: return one["message"])
	print("seed %s: %s (check: %s; %d of %d routes completed)" % [
			seed_text, verdict, VERDICTS[code], record["completed"], results.size()])
	for message: String in messages:
		print("  ", message)
	var problem: String = write_json(folder.path_join("replay.json"), record)
	if problem != "":
		return problem
	return {"seed": seed_text, "verdict": verdict, "check": VERDICTS[code], "routes": results.size(),
			"completed": record["completed"], "messages": messages, "folder": folder.get_file()}
