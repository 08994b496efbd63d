## One line of the dock: a finding or a doubt of the report, or a route that the player did not complete.
@tool
extends RefCounted

const Finding := preload("finding.gd")
const Route := preload("../play/route.gd")

const COLORS: Dictionary = {"error": Color("ff5f5f"), "warning": Color("ffc94d"), "doubt": Color("8fb8ff")}

## Counted from 1, as its pin shows it.
var number: int
## error, warning or doubt.
var severity: String
var code: String
var message: String
## Where to look: its obstacle, or else its subject. Not finite if it has no place.
var place := Vector3.INF
## Where the player was meant to get to, if that is elsewhere.
var destination := Vector3.INF
## Of the obstacle, in metres.
var size: float = 1.0
## A few words beside its pin.
var caption: String
## The legs of the route that leads to it.
var legs: Array[PackedVector3Array] = []


## Takes an entry of report.json's `findings` or `doubts`.
static func of_report(entry: Dictionary) -> Finding:
	var finding := Finding.new()
	finding.severity = entry.get("severity", "doubt")
	finding.code = entry["code"] if entry.has("severity") else entry["kind"]
	finding.message = entry["message"]
	finding.caption = finding.code
	if entry.get("position") != null:
		finding.place = Route.vector_of(entry["position"])
	var cause: Variant = entry.get("cause")
	if cause != null:
		finding.destination = Route.vector_of(cause["beyond"]) if cause.has("beyond") else finding.place
		finding.place = Route.vector_of(cause["position"])
		finding.caption = cause["kind"]
		if cause["measured"] and cause["needed"]:
			var unit: String = "°" if cause["kind"] == "too-steep" else " m"
			finding.caption += ": %s%s, limit %s%s" % [cause["measured"], unit, cause["needed"], unit]
			finding.size = cause["measured"] if unit == " m" else 1.0
	finding.legs = legs_of(entry)
	return finding


## Takes an entry of replay.json's `routes` that was not completed.
static func of_replay(entry: Dictionary) -> Finding:
	var finding := Finding.new()
	finding.severity = "error"
	finding.code = "fell-short"
	finding.message = entry["message"]
	finding.caption = "fell short: " + entry["reason"]
	finding.place = Route.vector_of(entry["position"])
	finding.destination = Route.vector_of(entry["wanted"])
	finding.size = finding.place.distance_to(finding.destination)
	return finding


## The legs of the `route` of a finding, a target or an order of play.
static func legs_of(entry: Dictionary) -> Array[PackedVector3Array]:
	var found: Array[PackedVector3Array] = []
	for leg: Array in [] if entry.get("route") == null else entry["route"]["legs"]:
		found.append(PackedVector3Array(leg.map(Route.vector_of)))
	return found


func has_place() -> bool:
	return place.is_finite()


func color() -> Color:
	return COLORS[severity]
