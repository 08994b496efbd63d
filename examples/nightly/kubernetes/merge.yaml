# Create this once the Job of shards.yaml has ended, well or not. Its pod's exit code is the night's verdict.
apiVersion: batch/v1
kind: Job
metadata:
  name: levelproof-merge
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: merge
          image: your-levelproof-image
          command:
            - sh
            - -c
            - exec levelproof merge "/data/$NIGHT"/shards/* --out "/data/$NIGHT" --overwrite --history /data/history.sqlite
          envFrom:
            - configMapRef:
                name: levelproof-night
          resources:
            limits:
              cpu: 1
              memory: 1Gi
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: levelproof
