# Uses the dock as a person would, and writes what it then sees to seen.json. With a display, it also takes dock.png.
@tool
extends EditorPlugin


func _enter_tree():
	use_dock.call_deferred()


func pause(seconds):
	await get_tree().create_timer(seconds).timeout


func use_dock():
	while EditorInterface.get_resource_filesystem().is_scanning() or EditorInterface.get_edited_scene_root() == null:
		await pause(0.2)
	var dock = EditorInterface.get_base_control().find_children("levelproof", "VBoxContainer", true, false)[0]
	var part = func(type, index = 0): return dock.find_children("*", type, true, false)[index]
	var button = func(text):
		return dock.find_children("*", "Button", true, false).filter(func(one): return one.text == text)
	var holder = dock
	while not holder.get_parent() is TabContainer:
		holder = holder.get_parent()
	holder.show()
	var root = EditorInterface.get_edited_scene_root()
	var nodes_before = root.find_children("*", "", true, false).size()
	part.call("LineEdit").text = OS.get_environment("SEED")
	button.call("Replay routes with the player")[0].button_pressed = true
	button.call("Check scene")[0].pressed.emit()
	await get_tree().process_frame
	button.call("Stop")[0].pressed.emit()
	button.call("Check scene")[0].pressed.emit()
	var seen = {"frames_while_busy": 0}
	while not button.call("Stop").is_empty():
		seen["frames_while_busy"] += 1
		await get_tree().process_frame
	seen["labels"] = dock.get_children().filter(func(one): return one is Label).map(func(one): return one.text)
	var list = part.call("Tree")
	var items = [] if list.get_root() == null else list.get_root().get_children()
	seen["findings"] = items.map(func(item): return item.get_text(0))
	if not items.is_empty():
		items[0].select(0)
	await pause(1.5)
	var camera = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	seen["eye"] = [camera.global_position.x, camera.global_position.y, camera.global_position.z]
	seen["forward"] = [-camera.global_basis.z.x, -camera.global_basis.z.y, -camera.global_basis.z.z]
	var drawn = get_tree().root.find_children("*", "Label3D", true, false)
	seen["pins"] = drawn.map(func(label): return label.text)
	seen["generated_meshes"] = get_tree().root.find_children("*", "MeshInstance3D", true, false).filter(
			func(one): return one.mesh != null and one.get_active_material(0) is ShaderMaterial).size()
	seen["nodes_added"] = root.find_children("*", "", true, false).size() - nodes_before
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	if DisplayServer.get_name() != "headless":
		get_viewport().get_texture().get_image().save_png("res://dock.png")
	get_tree().quit()
