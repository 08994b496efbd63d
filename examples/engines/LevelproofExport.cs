// Plays a scene for a few frames, and writes what it then holds as a GLB with OMI physics. See docs/engines.md.
// Put this file in a folder called Editor, and run, without -quit:
//
//   Unity -batchmode -nographics -projectPath . -executeMethod LevelproofExport.Run
//         -scene Assets/Level.unity -out level.glb [-seed S] [-frames 3] [-mask LAYER_BITS]
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.AI;
using UnityEngine.SceneManagement;
using Entry = System.Collections.Generic.Dictionary<string, object>;

[InitializeOnLoad]
public static class LevelproofExport
{
    const string Pending = "LevelproofExport.Pending";
    const int ExitBadInput = 2;

    // Entering play mode reloads the scripts, so the state is kept by the editor.
    static LevelproofExport()
    {
        EditorApplication.update += ExportWhenDue;
    }

    public static void Run()
    {
        if (!File.Exists(Argument("-scene", "")) || Argument("-out", "") == "")
        {
            Debug.LogError("LevelproofExport: give -scene Assets/FILE.unity and -out FILE.glb");
            EditorApplication.Exit(ExitBadInput);
            return;
        }
        EditorSceneManager.OpenScene(Argument("-scene", ""));
        SessionState.SetBool(Pending, true);
        EditorApplication.isPlaying = true;
    }

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    static void Seed()
    {
        string seed = Argument("-seed", "");
        if (SessionState.GetBool(Pending, false) && seed != "")
            UnityEngine.Random.InitState(seed.Aggregate(0, (hash, letter) => unchecked(hash * 31 + letter)));
    }

    static void ExportWhenDue()
    {
        if (!SessionState.GetBool(Pending, false) || !EditorApplication.isPlaying) return;
        try
        {
            if (Time.frameCount <= int.Parse(Argument("-frames", "3"))) return;
            SessionState.SetBool(Pending, false);
            File.WriteAllBytes(Argument("-out", ""), new LevelproofScene(int.Parse(Argument("-mask", "-1"))).ToGlb());
            EditorApplication.Exit(0);
        }
        catch (Exception error)
        {
            Debug.LogException(error);
            EditorApplication.Exit(ExitBadInput);
        }
    }

    static string Argument(string flag, string otherwise)
    {
        string[] words = Environment.GetCommandLineArgs();
        int at = Array.IndexOf(words, flag);
        return at >= 0 && at + 1 < words.Length ? words[at + 1] : otherwise;
    }
}

// Unity is left-handed and glTF is not, so x is mirrored. `--profile unity` mirrors it back.
class LevelproofScene
{
    const int GltfFloat = 5126;
    const int GltfUint = 5125;
    const int Layers = 32;
    static readonly Matrix4x4 Mirror = Matrix4x4.Scale(new Vector3(-1, 1, 1));

    // Where a collider is. That of a terrain's tree is not where its prefab's transform says.
    struct Placement
    {
        public string name;
        public int layer;
        public Matrix4x4 world;
        public Quaternion rotation;
        public Vector3 scale;
    }

    readonly int mask;
    readonly List<Entry> nodes = new List<Entry>();
    readonly List<Entry> meshes = new List<Entry>();
    readonly List<Entry> accessors = new List<Entry>();
    readonly List<Entry> views = new List<Entry>();
    readonly List<Entry> shapes = new List<Entry>();
    readonly Dictionary<Mesh, int> written = new Dictionary<Mesh, int>();
    readonly MemoryStream data = new MemoryStream();
    readonly Entry top = new Entry();

    public LevelproofScene(int mask)
    {
        this.mask = mask;
        for (int i = 0; i < SceneManager.sceneCount; ++i)
        {
            foreach (GameObject root in SceneManager.GetSceneAt(i).GetRootGameObjects())
                AddSubtree(root.transform, top, Matrix4x4.identity);
        }
        NavMeshTriangulation navmesh = NavMesh.CalculateTriangulation();
        if (navmesh.indices.Length > 0)
            AddNode(top, "Scene-navmesh", Matrix4x4.identity)["mesh"] = AddMesh(navmesh.vertices, navmesh.indices);
    }

    Entry AddNode(Entry parent, string name, Matrix4x4 local)
    {
        Matrix4x4 mirrored = Mirror * local * Mirror;
        var node = new Entry { { "name", name }, { "matrix", Enumerable.Range(0, 16).Select(i => mirrored[i]).ToArray() } };
        if (!parent.ContainsKey("children")) parent["children"] = new List<int>();
        ((List<int>)parent["children"]).Add(nodes.Count);
        nodes.Add(node);
        return node;
    }

    void AddSubtree(Transform transform, Entry parent, Matrix4x4 parentWorld)
    {
        Matrix4x4 world = transform.localToWorldMatrix;
        if (!transform.gameObject.activeInHierarchy || world.determinant == 0) return;
        Entry node = AddNode(parent, transform.name, parentWorld.inverse * world);
        AddMotion(transform, node);
        AddRenderer(transform, node);
        var placement = new Placement
        {
            name = transform.name, layer = transform.gameObject.layer, world = world, rotation = transform.rotation,
            scale = transform.lossyScale,
        };
        foreach (Collider collider in transform.GetComponents<Collider>().Where(one => one.enabled))
        {
            if (collider.isTrigger || StopsPlayer(placement.layer)) AddCollider(collider, placement, node);
            if (collider is TerrainCollider) AddTerrainTrees((TerrainCollider)collider, node);
        }
        foreach (Transform child in transform) AddSubtree(child, node, world);
    }

    bool StopsPlayer(int layer)
    {
        return (mask & (1 << layer)) != 0;
    }

    // A painted tree is no GameObject: the terrain's collider gives it the colliders of its prototype's prefab.
    void AddTerrainTrees(TerrainCollider ground, Entry parent)
    {
        TerrainData terrainData = ground.terrainData;
        // "Enable Tree Colliders" has no property for scripts.
        if (terrainData == null || !new SerializedObject(ground).FindProperty("m_EnableTreeColliders").boolValue) return;
        var terrain = ground.GetComponent<Terrain>();
        bool keepsLayers = terrain != null && terrain.preserveTreePrototypeLayers;
        GameObject[] prefabs = terrainData.treePrototypes.Select(prototype => prototype.prefab).ToArray();
        Collider[][] colliders = prefabs.Select(TreeCollidersOf).ToArray();
        TreeInstance[] trees = terrainData.treeInstances;
        for (int i = 0; i < trees.Length; ++i)
        {
            TreeInstance tree = trees[i];
            GameObject prefab = prefabs[tree.prototypeIndex];
            // A tree's position is a share of the terrain's size.
            Vector3 foot = ground.transform.position + Vector3.Scale(tree.position, terrainData.size);
            foreach (Collider collider in colliders[tree.prototypeIndex])
            {
                Placement placement = PlacementInTree(collider.transform, prefab, tree, foot);
                placement.name = "tree " + i + " " + prefab.name;
                placement.layer = (keepsLayers ? prefab : ground.gameObject).layer;
                if (!StopsPlayer(placement.layer) || placement.world.determinant == 0) continue;
                AddCollider(collider, placement,
                            AddNode(parent, placement.name, ground.transform.worldToLocalMatrix * placement.world));
            }
        }
    }

    // A terrain takes no MeshCollider from a tree, so the player walks through that in the game too.
    static Collider[] TreeCollidersOf(GameObject prefab)
    {
        if (prefab == null) return new Collider[0];
        // Nothing in a prefab asset is activeInHierarchy.
        return prefab.GetComponentsInChildren<Collider>(true)
            .Where(one => one is CapsuleCollider || one is BoxCollider || one is SphereCollider)
            .Where(one => one.enabled && !one.isTrigger)
            .Where(one => one.GetComponentsInParent<Transform>(true).All(above => above.gameObject.activeSelf)).ToArray();
    }

    // The tree replaces the position and the rotation of its prefab's root, and multiplies its scale.
    static Placement PlacementInTree(Transform part, GameObject prefab, TreeInstance tree, Vector3 foot)
    {
        Transform root = prefab.transform;
        // Unity turns only the trees that have a LOD Group.
        float degrees = prefab.GetComponent<LODGroup>() != null ? tree.rotation * Mathf.Rad2Deg : 0;
        Quaternion turn = Quaternion.AngleAxis(degrees, Vector3.up);
        Vector3 size = Vector3.Scale(root.localScale, new Vector3(tree.widthScale, tree.heightScale, tree.widthScale));
        Matrix4x4 world = Matrix4x4.TRS(foot, turn, size) * root.worldToLocalMatrix * part.localToWorldMatrix;
        Func<Vector3, float> stretch = axis => world.MultiplyVector(axis).magnitude;
        return new Placement
        {
            world = world, rotation = turn * Quaternion.Inverse(root.rotation) * part.rotation,
            scale = new Vector3(stretch(Vector3.right), stretch(Vector3.up), stretch(Vector3.forward)),
        };
    }

    static void AddMotion(Transform transform, Entry node)
    {
        var body = transform.GetComponent<Rigidbody>();
        if (body == null && transform.GetComponent<CharacterController>() == null) return;
        var motion = new Entry { { "type", body == null || body.isKinematic ? "kinematic" : "dynamic" } };
        node["extensions"] = new Entry { { "OMI_physics_body", new Entry { { "motion", motion } } } };
    }

    // The filter of each layer, by the project's collision matrix.
    static Entry FilterOf(int layer)
    {
        Func<int, string> nameOf = one => LayerMask.LayerToName(one) != "" ? LayerMask.LayerToName(one) : "Layer " + one;
        string[] ignored = Enumerable.Range(0, Layers)
            .Where(other => Physics.GetIgnoreLayerCollision(layer, other)).Select(nameOf).ToArray();
        var filter = new Entry { { "collisionSystems", new[] { nameOf(layer) } } };
        if (ignored.Length > 0) filter["notCollideWithSystems"] = ignored;
        return filter;
    }

    void AddRenderer(Transform transform, Entry node)
    {
        var terrain = transform.GetComponent<Terrain>();
        if (terrain != null && terrain.enabled && terrain.terrainData != null)
            AddNode(node, "mesh", Unturned(transform))["mesh"] = AddTerrain(terrain.terrainData);
        var renderer = transform.GetComponent<MeshRenderer>();
        var filter = transform.GetComponent<MeshFilter>();
        if (renderer == null || !renderer.enabled || filter == null || filter.sharedMesh == null) return;
        Mesh mesh = filter.sharedMesh;
        // A static batch is one mesh in world space, of which this renderer has some parts.
        int index = renderer.isPartOfStaticBatch
            ? AddMesh(mesh.vertices.Select(p => transform.InverseTransformPoint(p)).ToArray(),
                      PartsOf(mesh, renderer.subMeshStartIndex, renderer.sharedMaterials.Length))
            : IndexOf(mesh);
        if (index >= 0) node["mesh"] = index;
    }

    void AddCollider(Collider collider, Placement placement, Entry parent)
    {
        Vector3 scale = placement.scale;
        scale = new Vector3(Mathf.Abs(scale.x), Mathf.Abs(scale.y), Mathf.Abs(scale.z));
        // Round shapes stay round under any scale.
        Func<Vector3, Quaternion, Matrix4x4> unscaled = (centre, turn) => placement.world.inverse *
            Matrix4x4.TRS(placement.world.MultiplyPoint3x4(centre), placement.rotation * turn, Vector3.one);
        Action<Matrix4x4, string, Entry> add = (local, type, sizes) =>
        {
            string use = collider.isTrigger ? "trigger" : "collider";
            var holder = new Entry { { "shape", shapes.Count } };
            if (mask == -1) holder["collisionFilter"] = placement.layer;
            var body = new Entry { { use, holder } };
            AddNode(parent, use + " (" + placement.name + ")", local)["extensions"] = new Entry { { "OMI_physics_body", body } };
            shapes.Add(new Entry { { "type", type }, { type, sizes } });
        };
        if (collider is BoxCollider)
        {
            var box = (BoxCollider)collider;
            float[] size = { Mathf.Abs(box.size.x), Mathf.Abs(box.size.y), Mathf.Abs(box.size.z) };
            add(Matrix4x4.Translate(box.center), "box", new Entry { { "size", size } });
        }
        else if (collider is SphereCollider)
        {
            var sphere = (SphereCollider)collider;
            float radius = sphere.radius * Mathf.Max(scale.x, scale.y, scale.z);
            add(unscaled(sphere.center, Quaternion.identity), "sphere", new Entry { { "radius", radius } });
        }
        else if (collider is CapsuleCollider)
        {
            var capsule = (CapsuleCollider)collider;
            int along = capsule.direction;
            Vector3 axis = Vector3.zero;
            axis[along] = 1;
            float radius = capsule.radius * Mathf.Max(scale[(along + 1) % 3], scale[(along + 2) % 3]);
            add(unscaled(capsule.center, Quaternion.FromToRotation(Vector3.up, axis)), "capsule",
                new Entry { { "radius", radius }, { "height", Mathf.Max(capsule.height * scale[along], 2 * radius) } });
        }
        else if (collider is CharacterController)
        {
            var character = (CharacterController)collider;
            float radius = character.radius * Mathf.Max(scale.x, scale.z);
            add(unscaled(character.center, Quaternion.identity), "capsule",
                new Entry { { "radius", radius }, { "height", Mathf.Max(character.height * scale.y, 2 * radius) } });
        }
        else if (collider is MeshCollider)
        {
            var shaped = (MeshCollider)collider;
            int mesh = shaped.sharedMesh == null ? -1 : IndexOf(shaped.sharedMesh);
            if (mesh >= 0) add(Matrix4x4.identity, shaped.convex ? "convex" : "trimesh", new Entry { { "mesh", mesh } });
        }
        else if (collider is TerrainCollider)
        {
            TerrainData terrainData = ((TerrainCollider)collider).terrainData;
            int mesh = terrainData == null ? -1 : AddTerrain(terrainData);
            if (mesh >= 0) add(Unturned(collider.transform), "trimesh", new Entry { { "mesh", mesh } });
        }
        else
        {
            Debug.LogWarning("LevelproofExport: the " + collider.GetType().Name + " of " + placement.name + " is left out");
        }
    }

    // A terrain ignores its rotation and scale.
    static Matrix4x4 Unturned(Transform transform)
    {
        return transform.worldToLocalMatrix * Matrix4x4.Translate(transform.position);
    }

    int AddTerrain(TerrainData terrain)
    {
        int side = terrain.heightmapResolution;
        float[,] heights = terrain.GetHeights(0, 0, side, side);
        var points = new Vector3[side * side];
        var corners = new List<int>();
        for (int z = 0; z < side; ++z)
        {
            for (int x = 0; x < side; ++x)
            {
                int at = z * side + x;
                points[at] = Vector3.Scale(new Vector3(x, heights[z, x], z), terrain.heightmapScale);
                if (x > 0 && z > 0 && !terrain.IsHole(x - 1, z - 1))
                    corners.AddRange(new[] { at - side - 1, at - 1, at, at - side - 1, at, at - side });
            }
        }
        return AddMesh(points, corners.ToArray());
    }

    static int[][] PartsOf(Mesh mesh, int first, int count)
    {
        return Enumerable.Range(first, Math.Min(count, mesh.subMeshCount - first))
            .Where(part => mesh.GetTopology(part) == MeshTopology.Triangles)
            .Select(part => mesh.GetTriangles(part)).ToArray();
    }

    int IndexOf(Mesh mesh)
    {
        if (!written.ContainsKey(mesh)) written[mesh] = AddMesh(mesh.vertices, PartsOf(mesh, 0, mesh.subMeshCount));
        return written[mesh];
    }

    // -1 if it has no triangles.
    int AddMesh(Vector3[] points, params int[][] parts)
    {
        Entry[] primitives = parts.Where(part => part.Length > 0).Select(part => PrimitiveOf(points, part)).ToArray();
        if (primitives.Length == 0) return -1;
        meshes.Add(new Entry { { "primitives", primitives } });
        return meshes.Count - 1;
    }

    Entry PrimitiveOf(Vector3[] points, int[] corners)
    {
        int[] used = corners.Distinct().OrderBy(corner => corner).ToArray();
        Vector3[] own = used.Select(corner => Mirror.MultiplyPoint3x4(points[corner])).ToArray();
        Vector3 low = own.Aggregate(Vector3.Min);
        Vector3 high = own.Aggregate(Vector3.Max);
        int positions = AddAccessor(own.SelectMany(p => new[] { p.x, p.y, p.z }).SelectMany(x => BitConverter.GetBytes(x)),
            new Entry { { "componentType", GltfFloat }, { "type", "VEC3" }, { "count", own.Length },
                        { "min", new[] { low.x, low.y, low.z } }, { "max", new[] { high.x, high.y, high.z } } });
        // The mirror turns every face round.
        IEnumerable<int> turned = corners.Select((corner, i) => corners[i - i % 3 + 2 - i % 3]);
        int indices = AddAccessor(turned.SelectMany(corner => BitConverter.GetBytes(Array.BinarySearch(used, corner))),
            new Entry { { "componentType", GltfUint }, { "type", "SCALAR" }, { "count", corners.Length } });
        return new Entry { { "attributes", new Entry { { "POSITION", positions } } }, { "indices", indices } };
    }

    int AddAccessor(IEnumerable<byte> content, Entry accessor)
    {
        byte[] bytes = content.ToArray();
        accessor["bufferView"] = views.Count;
        views.Add(new Entry { { "buffer", 0 }, { "byteOffset", data.Length }, { "byteLength", bytes.Length } });
        data.Write(bytes, 0, bytes.Length);
        accessors.Add(accessor);
        return accessors.Count - 1;
    }

    public byte[] ToGlb()
    {
        if (nodes.Count == 0) throw new InvalidOperationException("the scene is empty");
        Entry[] filters = Enumerable.Range(0, Layers).Select(FilterOf).ToArray();
        var document = new Entry
        {
            { "asset", new Entry { { "version", "2.0" }, { "generator", "LevelproofExport.cs in Unity " + Application.unityVersion },
                                   { "extras", new Entry { { "levelproof_solid", "colliders" } } } } },
            { "scene", 0 }, { "scenes", new[] { new Entry { { "nodes", top["children"] } } } }, { "nodes", nodes },
            { "extensionsUsed", new[] { "OMI_physics_body", "OMI_physics_shape" } },
            { "extensions", new Entry { { "OMI_physics_shape", new Entry { { "shapes", shapes } } },
                                        { "OMI_physics_body", new Entry { { "collisionFilters", filters } } } } },
        };
        if (meshes.Count > 0)
        {
            document["meshes"] = meshes;
            document["accessors"] = accessors;
            document["bufferViews"] = views;
            document["buffers"] = new[] { new Entry { { "byteLength", data.Length } } };
        }
        // It is all ASCII, so a letter is a byte.
        string json = JsonOf(document);
        json = json.PadRight((json.Length + 3) / 4 * 4);
        var glb = new MemoryStream();
        var writer = new BinaryWriter(glb);
        writer.Write(Encoding.ASCII.GetBytes("glTF"));
        writer.Write(2);
        writer.Write(20 + json.Length + (meshes.Count > 0 ? 8 + (int)data.Length : 0));
        writer.Write(json.Length);
        writer.Write(Encoding.ASCII.GetBytes("JSON" + json));
        if (meshes.Count == 0) return glb.ToArray();
        writer.Write((int)data.Length);
        writer.Write(Encoding.ASCII.GetBytes("BIN\0"));
        writer.Write(data.ToArray());
        return glb.ToArray();
    }

    static string JsonOf(object value)
    {
        if (value is string)
        {
            return "\"" + string.Concat(((string)value).Select(
                c => c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u" + ((int)c).ToString("x4") : c.ToString())) + "\"";
        }
        if (value is Entry)
            return "{" + string.Join(",", ((Entry)value).Select(pair => JsonOf(pair.Key) + ":" + JsonOf(pair.Value))) + "}";
        if (value is System.Collections.IEnumerable)
            return "[" + string.Join(",", ((System.Collections.IEnumerable)value).Cast<object>().Select(JsonOf)) + "]";
        return value is float ? ((float)value).ToString("R", CultureInfo.InvariantCulture)
                              : Convert.ToString(value, CultureInfo.InvariantCulture);
    }
}
