// Builds a scene for unity_stand_in.cs, and exports it. A strip of terrain, 4 m wide and 20 m long, runs along z from
// (100, 3, 50). One tree stands half-way along it, 0.5 m from its edge at x = 100. Words on the command line vary it.
using System;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;

static class Avenue
{
    static GameObject Make(string name, float x, float y, float z)
    {
        var made = new GameObject(name);
        made.transform.localPosition = new Vector3(x, y, z);
        return made;
    }

    static void Main(string[] words)
    {
        Func<string, bool> has = words.Contains;
        GameObject oak = Make("Oak", 7, 8, 9), part = oak;
        oak.layer = 5;
        oak.transform.localScale = new Vector3(2, 2, 2);
        if (has("lod")) oak.AddComponent<LODGroup>();
        if (has("child"))
        {
            part = Make("Trunk", 0, 0, 0.5f);
            part.transform.SetParent(oak.transform, false);
            part.activeSelf = !has("inactive");
        }
        var middle = new Vector3(0, 1, 0);
        if (has("capsule"))
        {
            var trunk = part.AddComponent<CapsuleCollider>();
            trunk.center = middle;
            trunk.radius = 0.1f;
            trunk.height = 2;
            trunk.enabled = !has("disabled");
        }
        if (has("box"))
        {
            var trunk = part.AddComponent<BoxCollider>();
            trunk.center = middle;
            trunk.size = new Vector3(0.1f, 2, 0.4f);
        }
        if (has("mesh"))
            part.AddComponent<MeshCollider>().sharedMesh = new Mesh { vertices = new[] { middle, Vector3.right, Vector3.forward }, triangles = new[] { 0, 1, 2 } };

        var tree = new TreeInstance
        {
            position = new Vector3(0.125f, 0.5f, 0.5f), widthScale = 1.5f, heightScale = 2, rotation = (float)Math.PI / 2,
            prototypeIndex = 1,
        };
        var data = new TerrainData
        {
            size = new Vector3(4, 2, 20),
            treePrototypes = new[] { new TreePrototype(), new TreePrototype { prefab = oak } },
            treeInstances = new[] { new TreeInstance(), tree },
        };
        GameObject ground = Make("Terrain", 100, 2, 50);
        // Unity ignores both.
        ground.transform.localRotation = Quaternion.AngleAxis(30, Vector3.up);
        ground.transform.localScale = new Vector3(3, 3, 3);
        var terrain = ground.AddComponent<Terrain>();
        terrain.terrainData = data;
        terrain.preserveTreePrototypeLayers = has("own-layers");
        var collider = ground.AddComponent<TerrainCollider>();
        collider.terrainData = data;
        collider.m_EnableTreeColliders = !has("no-tree-colliders");
        Scene.roots.AddRange(new[] { ground, Make("spawn", 102, 3, 52), Make("goal", 102, 3, 68) });

        LevelproofExport.Run();
        EditorApplication.update();
    }
}
