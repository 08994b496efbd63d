## Plays the routes that levelproof proved with the project's own CharacterBody3D, by its input actions.
##
##   godot --headless --fixed-fps 60 -s addons/levelproof/replay.gd --scene=res://level.tscn --routes=report/routes.json
##
##   --routes=FILE      the routes.json of `levelproof check --out`
##   --scene=FILE       the level, which is started afresh for each route
##   --seed=S, --set=NAME=TEXT, --frames=N   as the level was exported with
##   --player=FILE|NODE the player's scene, which is added unless the level has it; or the name of its node.
##                      By default, the level's CharacterBody3D.
##   --actions=ROLE:ACTION,...   for left, right, forward, back, jump, sprint, dash, mantle, glide, fly and interact.
##                      By default, move_left, move_forward, jump and the like, or else ui_left, ui_up and ui_accept.
##   --assist=doors,teleports    does for the game what it cannot: takes each door away when the route opens it, and
##                      puts the player at the far end of each teleporter and link
##   --targets=LIST     only the routes to these names (with * for any text) or kinds, such as goal
##   --out=FILE         writes the results as JSON
##   --script-errors=ignore      plays on after an error in one of the project's scripts
##
## It exits with 0 if every route was completed, 1 if one was not, and 2 for bad input. See docs/godot.md.
extends "command.gd"

const RouteReplay := preload("play/route_replay.gd")


func _own_options() -> Dictionary:
	return {"routes": "", "seed": "", "targets": "*", "out": ""}


func _run() -> Variant:
	var values: Dictionary = options.values
	if values["routes"] == "" or values["scene"] == "":
		return "give --routes=DIR/routes.json and --scene=res://LEVEL.tscn"
	if values["out"] != "":
		if refusal_to_replace(values["out"]) != "":
			return refusal_to_replace(values["out"])
		# After bad input or a crash, CI must not find an earlier verdict.
		if FileAccess.file_exists(Options.absolute(values["out"])):
			DirAccess.remove_absolute(Options.absolute(values["out"]))
	stage.seed_text = values["seed"]
	var replay := RouteReplay.new(stage, gamepad, steering)
	var results: Variant = await replay.play(values["routes"], values["targets"], values["assist"])
	if results is String:
		return results
	if results.is_empty():
		var sought: String = "any target" if values["targets"] == "*" else values["targets"]
		return "%s has no route to %s" % [values["routes"], sought]
	for result: Dictionary in results:
		print(result["message"])
	var record: Dictionary = RouteReplay.record_of(results)
	print("replay: %s (%d of %d routes completed)" % [record["verdict"], record["completed"], results.size()])
	var problem: String = "" if values["out"] == "" else write_json(values["out"], record)
	if problem != "":
		return problem
	return EXIT_PASS if record["verdict"] == "pass" else EXIT_FAIL
