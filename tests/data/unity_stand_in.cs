// The members of Unity's scripting API that LevelproofExport.cs uses, as its reference describes them. This is not Unity:
// it lets the script be compiled, and its arithmetic be run on a scene that is built by hand.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float Rad2Deg = (float)(180 / Math.PI);
        public static float Abs(float value) => Math.Abs(value);
        public static float Max(params float[] values) => values.Max();
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 zero => new Vector3(0, 0, 0);
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public float this[int i]
        {
            get { return i == 0 ? x : i == 1 ? y : z; }
            set { if (i == 0) x = value; else if (i == 1) y = value; else z = value; }
        }
        public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 Min(Vector3 a, Vector3 b) => new Vector3(Math.Min(a.x, b.x), Math.Min(a.y, b.y), Math.Min(a.z, b.z));
        public static Vector3 Max(Vector3 a, Vector3 b) => new Vector3(Math.Max(a.x, b.x), Math.Max(a.y, b.y), Math.Max(a.z, b.z));
        internal System.Numerics.Vector3 Inner => new System.Numerics.Vector3(x, y, z);
        internal static Vector3 Of(System.Numerics.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
    }

    public struct Quaternion
    {
        internal System.Numerics.Quaternion inner;
        static Quaternion Of(System.Numerics.Quaternion inner) => new Quaternion { inner = inner };
        public static Quaternion identity => Of(System.Numerics.Quaternion.Identity);
        public static Quaternion AngleAxis(float degrees, Vector3 axis) =>
            Of(System.Numerics.Quaternion.CreateFromAxisAngle(axis.Inner, degrees / Mathf.Rad2Deg));
        public static Quaternion Inverse(Quaternion turn) => Of(System.Numerics.Quaternion.Inverse(turn.inner));
        public static Quaternion operator *(Quaternion a, Quaternion b) => Of(a.inner * b.inner);
        public static Quaternion FromToRotation(Vector3 from, Vector3 to) => Of(System.Numerics.Quaternion.Normalize(
            new System.Numerics.Quaternion(System.Numerics.Vector3.Cross(from.Inner, to.Inner),
                                           1 + System.Numerics.Vector3.Dot(from.Inner, to.Inner))));
    }

    // System.Numerics multiplies row vectors, so `inner` is the transpose.
    public struct Matrix4x4
    {
        System.Numerics.Matrix4x4 inner;
        static Matrix4x4 Of(System.Numerics.Matrix4x4 inner) => new Matrix4x4 { inner = inner };
        public static Matrix4x4 identity => Scale(Vector3.one);
        public static Matrix4x4 Scale(Vector3 by) => Of(System.Numerics.Matrix4x4.CreateScale(by.Inner));
        public static Matrix4x4 Translate(Vector3 by) => Of(System.Numerics.Matrix4x4.CreateTranslation(by.Inner));
        public static Matrix4x4 TRS(Vector3 position, Quaternion turn, Vector3 scale) =>
            Translate(position) * Of(System.Numerics.Matrix4x4.CreateFromQuaternion(turn.inner)) * Scale(scale);
        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => Of(b.inner * a.inner);
        public float this[int i] => (float)inner.GetType().GetField("M" + (i / 4 + 1) + (i % 4 + 1)).GetValue(inner);
        public float determinant => inner.GetDeterminant();
        public Matrix4x4 inverse { get { System.Numerics.Matrix4x4.Invert(inner, out var result); return Of(result); } }
        public Vector3 MultiplyPoint3x4(Vector3 point) => Vector3.Of(System.Numerics.Vector3.Transform(point.Inner, inner));
        public Vector3 MultiplyVector(Vector3 v) => Vector3.Of(System.Numerics.Vector3.TransformNormal(v.Inner, inner));
    }

    public class Object { public virtual string name { get; set; } }

    public class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();
        public GameObject(string name) { this.name = name; transform = AddComponent<Transform>(); }
        public Transform transform { get; }
        public int layer;
        public bool activeSelf = true;
        public bool activeInHierarchy => activeSelf &&
            (transform.parent?.gameObject.activeInHierarchy ?? SceneManagement.Scene.roots.Contains(this));
        public T AddComponent<T>() where T : Component, new()
        {
            var made = new T { gameObject = this };
            components.Add(made);
            return made;
        }
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>(bool includeInactive) => components.OfType<T>()
            .Concat(transform.children.SelectMany(child => child.gameObject.GetComponentsInChildren<T>(true))).ToArray();
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public override string name => gameObject.name;
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T[] GetComponents<T>() => gameObject.components.OfType<T>().ToArray();
        public T[] GetComponentsInParent<T>(bool includeInactive) =>
            GetComponents<T>().Concat(transform.parent?.GetComponentsInParent<T>(true) ?? new T[0]).ToArray();
    }

    public class Transform : Component, IEnumerable
    {
        internal readonly List<Transform> children = new List<Transform>();
        public Transform parent { get; private set; }
        public Vector3 localPosition, localScale = Vector3.one;
        public Quaternion localRotation = Quaternion.identity;
        public void SetParent(Transform to, bool worldPositionStays) { parent = to; to.children.Add(this); }
        public Matrix4x4 localToWorldMatrix =>
            (parent?.localToWorldMatrix ?? Matrix4x4.identity) * Matrix4x4.TRS(localPosition, localRotation, localScale);
        public Matrix4x4 worldToLocalMatrix => localToWorldMatrix.inverse;
        public Vector3 position => localToWorldMatrix.MultiplyPoint3x4(Vector3.zero);
        public Quaternion rotation => (parent?.rotation ?? Quaternion.identity) * localRotation;
        public Vector3 lossyScale => Vector3.Scale(parent?.lossyScale ?? Vector3.one, localScale);
        public Vector3 InverseTransformPoint(Vector3 point) => worldToLocalMatrix.MultiplyPoint3x4(point);
        public IEnumerator GetEnumerator() => children.GetEnumerator();
    }

    public class Collider : Component { public bool enabled = true, isTrigger; }
    public class BoxCollider : Collider { public Vector3 center, size; }
    public class SphereCollider : Collider { public Vector3 center; public float radius; }
    public class CapsuleCollider : Collider { public Vector3 center; public float radius, height; public int direction = 1; }
    public class CharacterController : Collider { public Vector3 center; public float radius, height; }
    public class MeshCollider : Collider { public Mesh sharedMesh; public bool convex; }
    public class TerrainCollider : Collider { public TerrainData terrainData; internal bool m_EnableTreeColliders = true; }
    public class Rigidbody : Component { public bool isKinematic; }
    public class LODGroup : Component { }
    public class Material : Object { }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class MeshRenderer : Component
    {
        public bool enabled = true, isPartOfStaticBatch;
        public int subMeshStartIndex;
        public Material[] sharedMaterials;
    }
    public enum MeshTopology { Triangles }
    public class Mesh : Object
    {
        public Vector3[] vertices;
        public int[] triangles;
        public int subMeshCount => 1;
        public MeshTopology GetTopology(int part) => MeshTopology.Triangles;
        public int[] GetTriangles(int part) => triangles;
    }

    public class Terrain : Component { public bool enabled = true, preserveTreePrototypeLayers; public TerrainData terrainData; }
    public class TreePrototype { public GameObject prefab; }
    public struct TreeInstance { public Vector3 position; public float widthScale, heightScale, rotation; public int prototypeIndex; }
    // Level, at half of its height.
    public class TerrainData : Object
    {
        public Vector3 size;
        public TreePrototype[] treePrototypes;
        public TreeInstance[] treeInstances;
        public int heightmapResolution => 2;
        public Vector3 heightmapScale => size;
        public float[,] GetHeights(int x, int y, int width, int height) => new[,] { { 0.5f, 0.5f }, { 0.5f, 0.5f } };
        public bool IsHole(int x, int y) => false;
    }

    public static class Application { public static string unityVersion => "none"; }
    public static class Time { public static int frameCount => 4; }
    public static class Random { public static void InitState(int seed) { } }
    public static class Physics { public static bool GetIgnoreLayerCollision(int one, int other) => false; }
    public struct LayerMask { public static string LayerToName(int layer) => ""; }
    public static class Debug
    {
        public static void LogError(object message) => Console.Error.WriteLine(message);
        public static void LogWarning(object message) => Console.Error.WriteLine(message);
        public static void LogException(Exception error) => Console.Error.WriteLine(error);
    }
    public enum RuntimeInitializeLoadType { BeforeSceneLoad }
    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) { }
    }
}

namespace UnityEngine.AI
{
    public struct NavMeshTriangulation { public Vector3[] vertices; public int[] indices; }
    public static class NavMesh
    {
        public static NavMeshTriangulation CalculateTriangulation() => new NavMeshTriangulation { indices = new int[0] };
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        internal static readonly List<GameObject> roots = new List<GameObject>();
        public GameObject[] GetRootGameObjects() => roots.ToArray();
    }
    public static class SceneManager { public static int sceneCount => 1; public static Scene GetSceneAt(int i) => new Scene(); }
}

namespace UnityEditor
{
    public class InitializeOnLoadAttribute : Attribute { }
    public static class EditorApplication
    {
        public delegate void CallbackFunction();
        public static CallbackFunction update;
        public static bool isPlaying;
        public static void Exit(int code) => Environment.Exit(code);
    }
    public static class SessionState
    {
        static readonly Dictionary<string, bool> flags = new Dictionary<string, bool>();
        public static void SetBool(string key, bool value) => flags[key] = value;
        public static bool GetBool(string key, bool otherwise) => flags.ContainsKey(key) ? flags[key] : otherwise;
    }
    public class SerializedProperty { public bool boolValue; }
    public class SerializedObject
    {
        readonly UnityEngine.Object target;
        public SerializedObject(UnityEngine.Object target) { this.target = target; }
        public SerializedProperty FindProperty(string name) => name != "m_EnableTreeColliders" ? null
            : new SerializedProperty { boolValue = ((UnityEngine.TerrainCollider)target).m_EnableTreeColliders };
    }
}

namespace UnityEditor.SceneManagement
{
    public static class EditorSceneManager { public static void OpenScene(string path) { } }
}
