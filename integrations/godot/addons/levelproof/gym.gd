## Writes a profile that matches the project's own CharacterBody3D. It measures the character on an empty floor, and
## then plays gyms with it until `levelproof fit` has narrowed each limit.
##
##   godot --headless --fixed-fps 60 -s addons/levelproof/gym.gd --player=res://player.tscn --out=levelproof.toml
##
##   --out=FILE      the profile to write. If it is there and would change, it is first copied to FILE.old.
##   --base=PROFILE  the one that it starts from, and whose other settings it keeps (godot)
##   --results=FILE  keeps what was measured and which lanes were passed, as `fit` reads it
##   --scene=FILE    a level, if the player needs a camera or other nodes of one. Its colliders are turned off.
##   --program=FILE  levelproof, if it is not on the PATH
##   --player, --actions, --seed, --set, --frames, --script-errors   as in replay.gd
##
## It exits with 0, or with 2 for bad input. See docs/godot.md.
extends "command.gd"

const BodyMeter := preload("play/body_meter.gd")
const GymLevel := preload("play/gym_level.gd")
const LaneRunner := preload("play/lane_runner.gd")
const Program := preload("program.gd")

const MAX_ROUNDS: int = 8


func _own_options() -> Dictionary:
	return {"out": "", "base": "godot", "results": "", "seed": ""}


func _run() -> Variant:
	if options.values["out"].get_extension() != "toml":
		return "give --out=FILE.toml for the profile"
	stage.seed_text = options.values["seed"]
	var problem: String = await steering.learn()
	if problem != "":
		return problem
	var body: Dictionary = await BodyMeter.new(stage, gamepad, steering).measure()
	var figures: Array = body.keys().map(func(key: String) -> String: return "%s=%s" % [key, body[key]])
	print("measured: ", ", ".join(figures))
	var scratch: DirAccess = DirAccess.create_temp("levelproof")
	var gym: String = scratch.get_current_dir().path_join("gym.glb")
	var program := Program.new(options)
	var base: String = options.values["base"]
	base = Options.absolute(base) if base.get_extension() == "toml" else base
	var arguments := PackedStringArray(["generate", "gym", "--profile", base, "--out", gym])
	for figure: String in figures:
		arguments.append_array(["--set", "body.player." + figure])
	if await program.levelproof(arguments) != 0:
		return program.cause()
	var results: Dictionary = {"format": 1, "controller": str(stage.character.body.name), "lanes": {}, "body": body}
	var results_path: String = options.values["results"]
	results_path = gym.get_basename() + ".json" if results_path == "" else Options.absolute(results_path)
	var out: String = Options.absolute(options.values["out"])
	var fitted: String = gym.get_basename() + ".toml"
	for round_number: int in range(1, MAX_ROUNDS + 1):
		problem = await _play(gym, results)
		if problem == "":
			problem = write_json(results_path, results)
		if problem != "":
			return problem
		print("round %d: %d lanes played so far" % [round_number, results["lanes"].size()])
		await program.levelproof(["fit", results_path, "--profile", base, "--next-gym", gym, "--out", fitted])
		if program.exit_code not in [EXIT_PASS, EXIT_FAIL, EXIT_INCONCLUSIVE]:
			return program.cause()
		if not FileAccess.file_exists(gym):
			break
	print(program.output.strip_edges().replace(fitted, out))
	problem = _install(fitted, out)
	return problem if problem != "" else program.exit_code


# Returns what went wrong, or "".
static func _install(fitted: String, out: String) -> String:
	if FileAccess.file_exists(out) and FileAccess.get_file_as_string(out) != FileAccess.get_file_as_string(fitted):
		if DirAccess.copy_absolute(out, out + ".old") != OK:
			return "%s.old cannot be written" % out
		print("the earlier profile is now %s.old" % out)
	return "" if DirAccess.copy_absolute(fitted, out) == OK else "%s cannot be written" % out


# Adds the gym's lanes to the results. Returns what went wrong, or "".
func _play(path: String, results: Dictionary) -> String:
	var gym := GymLevel.new()
	var problem: String = gym.load_from(path)
	if problem != "":
		return problem
	var runner := LaneRunner.new(stage, gamepad, steering, results["body"])
	await stage.close()
	var given_up: Array[String] = []
	for title: String in gym.lanes:
		var lane: Dictionary = gym.lanes[title]
		if not LaneRunner.can_play(lane) or lane["kind"] in given_up:
			continue
		# The game may have removed the player, as when it falls into a gap.
		if not stage.character.exists():
			problem = await stage.open()
			if problem != "":
				break
			stage.replace_ground(gym.ground.duplicate())
		results["lanes"][title] = await runner.passes(lane)
		if not results["lanes"][title] and LaneRunner.is_slow_to_fail(lane):
			given_up.append(lane["kind"])
	gym.ground.free()
	return problem
