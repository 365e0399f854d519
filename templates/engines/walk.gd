# Walks a capsule through an exported level, from its start to its goal. For Godot 3.6.
#
# Export with `--engine godot`, put level.glb, level.json and this file in a project, let the editor import them, and run:
#     godot --fixed-fps 60 --script walk.gd
extends SceneTree

const SPEED = 4.0
const GRAVITY = 9.8
const NEAR = 0.1  # Metres: a point of the path has been reached.
const ARMS_REACH = 2.5
const PATIENCE = 3.0  # Seconds without getting any nearer.

var level
var scene
var body = KinematicBody.new()
var markers = {}
var held = []  # The labels of the keys that have been taken.
var unlocked = []
var moves = {}
var steps
var flight = []  # The rest of a jump or a drop.
var path = []
var falling = 0.0
var nearest = INF
var waited = 0.0
var walked = 0.0


func _initialize():
	var file = File.new()
	file.open("res://level.json", File.READ)
	level = parse_json(file.get_as_text())
	scene = load("res://level.glb").instance()
	root.add_child(scene)
	for marker in level.markers:
		markers[marker.name] = marker
	for move in level.moves:
		moves[move.name] = move
	steps = level.solution.steps
	path = steps[0].path

	var shape = CollisionShape.new()
	shape.shape = CapsuleShape.new()
	shape.shape.radius = level.player.radius
	shape.shape.height = level.player.height - 2 * level.player.radius
	# A capsule lies along Z in Godot 3, and the body's origin is at its feet.
	shape.rotation_degrees.x = 90
	shape.translation.y = level.player.height / 2
	body.add_child(shape)
	body.translation = vector(path[0]) + Vector3.UP * NEAR
	root.add_child(body)


func _iteration(seconds):
	if steps.empty():
		return false
	if not flight.empty():
		fly(seconds)
		return false
	if path.empty():
		act(steps.pop_front())
		path = [] if steps.empty() else steps[0].path
		return false

	var way = vector(path[0]) - body.translation
	way.y = 0
	waited = 0.0 if way.length() < nearest - 0.01 else waited + seconds
	nearest = min(nearest, way.length())
	if way.length() < NEAR:
		path.pop_front()
		nearest = INF
	elif waited > PATIENCE:
		fail("Stuck at %s, on the way to %s" % [body.translation, steps[0].target])
	else:
		walk(way.normalized() * SPEED, seconds)
	return false


func walk(velocity, seconds):
	var before = body.translation
	falling = 0.0 if body.is_on_floor() else falling + GRAVITY * seconds
	body.move_and_slide_with_snap(velocity + Vector3.DOWN * falling, Vector3.DOWN, Vector3.UP, true, 4, deg2rad(level.player.slope))
	if body.is_on_wall():
		# Godot's bodies do not climb a kerb by themselves.
		var lifted = body.global_transform.translated(Vector3.UP * level.player.step_height)
		if not body.test_move(lifted, velocity * seconds) and waited > 0:
			body.move_and_collide(Vector3.UP * level.player.step_height)
			body.move_and_collide(velocity * seconds)
			body.move_and_collide(Vector3.DOWN * level.player.step_height)
	walked += before.distance_to(body.translation)


func fly(seconds):
	# A game would play its own jump here. This follows the path, and is stopped by whatever is in the way.
	var way = vector(flight[0]) + Vector3.UP * NEAR - body.translation
	waited += seconds
	if way.length() < level.player.radius:
		flight.pop_front()
		waited = 0.0
	elif waited > PATIENCE + way.length() / SPEED:
		fail("Stuck at %s, in a jump or a drop" % body.translation)
	else:
		body.move_and_slide(way.normalized() * SPEED)


func act(step):
	if step.action == "move":
		print("%s %s" % [step.action, step.target])
		flight = moves[step.target].path.duplicate()
		return
	var marker = markers[step.target]
	# A door in the way of a jump is opened from the take-off.
	var reach = ARMS_REACH + (level.player.jump_distance if step.action == "open" else 0.0)
	if vector(marker.position).distance_to(body.translation) > reach:
		return fail("%s is out of reach" % marker.name)
	if step.action in ["open", "use"] and not unlock(marker):
		return fail("%s is locked" % marker.name)
	print("%s %s" % [step.action, marker.name])
	match step.action:
		"take":
			held.append(marker.label)
			remove(marker)
		"open":
			remove(marker)
		"use":
			body.translation = vector(step.arrival) + Vector3.UP * NEAR
		"finish":
			print("Reached the goal after %d m" % walked)
			quit(0)


func unlock(door):
	var is_forward = (vector(door.position) - body.translation).dot(vector(door.forward)) > 0 or door.kind == "link"
	for link in level.markers:
		# The far end of a two-way link leads back by that link.
		if door.kind != "link" and link.get("to") == door.name:
			door = link
			is_forward = false
	if door.get("one_way") and not is_forward:
		return false
	var label = door.label if is_forward else door.get("label_back", door.label)
	for key in label.split(",", false):
		# A cracked wall and a shutter take no key.
		if key in ["b", "l"] or door.name in unlocked:
			continue
		if not key in held:
			return false
		if key == "k":  # A small key is used up.
			held.erase(key)
	if label:
		unlocked.append(door.name)
	return true


func remove(marker):
	# Its meshes and its collision are its children.
	var node = scene.find_node(marker.name, true, false)
	if node:
		node.free()


func fail(reason):
	printerr(reason)
	steps = []
	quit(1)


func vector(numbers):
	return Vector3(numbers[0], numbers[1], numbers[2])
