## The add-on's options. The command line overrides the project settings `levelproof/NAME`, which override the defaults.
extends RefCounted

## Those that are the same for every command of a project, and so can be project settings.
const OF_PROJECT: Dictionary = {
	"program": "levelproof",
	"profile": "",
	"scene": "",
	"player": "",
	"actions": "",
	"assist": "",
	"frames": "3",
	"mask": "",
	"script-errors": "stop",
}

## Each option's text, by its name.
var values: Dictionary = {}
## NAME=TEXT of each --set.
var settings: Array[String] = []


## `own` has the defaults of a command's further options.
func _init(own: Dictionary = {}) -> void:
	for option: String in OF_PROJECT:
		values[option] = str(ProjectSettings.get_setting(setting_of(option), OF_PROJECT[option]))
	values.merge(own, true)


static func setting_of(option: String) -> String:
	return "levelproof/" + option.replace("-", "_")


## Godot takes relative paths from the project's folder, and so do the programs that the add-on starts.
static func absolute(path: String) -> String:
	return ProjectSettings.globalize_path(path if path.is_absolute_path() else "res://" + path).simplify_path()


## Returns what is wrong with the command line, or "".
func read_command_line() -> String:
	for argument: String in OS.get_cmdline_args() + OS.get_cmdline_user_args():
		if not argument.begins_with("--"):
			continue
		var sides: PackedStringArray = argument.trim_prefix("--").split("=", true, 1)
		if sides.size() == 2 and sides[0] == "set":
			settings.append(sides[1])
		elif sides.size() == 2 and values.has(sides[0]):
			values[sides[0]] = sides[1]
		elif sides.size() == 2:
			return "there is no option --%s. The options are --set, --%s." % [sides[0], ", --".join(values.keys())]
		elif values.has(sides[0]):
			return "write --%s=VALUE, with the equals sign" % sides[0]
	if not values["frames"].is_valid_int() or values["frames"].to_int() < 0:
		return "--frames takes a whole number, not '%s'" % values["frames"]
	return ""
