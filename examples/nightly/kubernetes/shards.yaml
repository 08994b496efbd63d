# One pod for each shard. The image has levelproof, and the generator in /game. The claim `levelproof` is ReadWriteMany,
# and the ConfigMap `levelproof-night` gives each night a NIGHT of its own, so that only a retried pod resumes.
apiVersion: batch/v1
kind: Job
metadata:
  name: levelproof-shards
spec:
  completionMode: Indexed
  completions: 4 # as in --shard below
  parallelism: 4
  backoffLimitPerIndex: 2
  activeDeadlineSeconds: 21600
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # Trying again mends neither a failed level nor bad input. The other shards go on.
      - action: FailIndex
        onExitCodes:
          operator: In
          values: [1, 2]
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: your-levelproof-image
          workingDir: /game
          command:
            - levelproof
            - run
            - --gen-cmd=python3 make_level.py {seed} {out}
            - --seeds=$(SEEDS)
            - --only=reach
            - --shard=$(JOB_COMPLETION_INDEX)/4
            - --threads=2 # a CPU limit does not hide the node's other CPUs
            - --memory=1800
            - --resume
            - --out=/data/$(NIGHT)/shards/$(JOB_COMPLETION_INDEX)
          env:
            - name: SEEDS
              value: 1..1000
          envFrom:
            - configMapRef:
                name: levelproof-night
          resources:
            limits:
              cpu: 2
              memory: 4Gi
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: levelproof
