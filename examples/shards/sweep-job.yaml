# A sweep in three shards, as an indexed Job. docs/reference/search.md says how to use it.
# The pods share one folder, so a pod that is started again resumes its shard.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: cachelab-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: cachelab-sweep
spec:
  completionMode: Indexed
  completions: 3            # the 3 in --shard must be the same number
  parallelism: 3
  backoffLimitPerIndex: 2   # so that one shard's failure does not end the others
  activeDeadlineSeconds: 3600
  podFailurePolicy:
    rules:
      - action: FailJob     # bad input does not get better with another try
        onExitCodes: {operator: In, values: [2]}
      - action: FailIndex   # nor does an invalid point, which is saved and not played again
        onExitCodes: {operator: In, values: [3]}
  template:
    metadata:
      labels: {app: cachelab-sweep}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
      affinity:
        podAntiAffinity:    # two shards on one node would disturb each other's measurements
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: cachelab-sweep}
      containers:
        - name: lab
          image: cachelab-lab:latest    # from make images; give it the name that it has in your registry
          imagePullPolicy: IfNotPresent
          args:
            - sweep
            - metastable
            - --strategy=naive
            - --vary=traffic.users.rate=600,1000,2000
            - --shard=$(JOB_COMPLETION_INDEX)/3
            - --out=/results/sweep
          resources:        # a CPU limit would stall the lab, and make its trials invalid
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: cachelab-results}
