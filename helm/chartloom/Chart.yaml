apiVersion: v2
name: chartloom
description: Runs one Chartloom job as a KubeRay RayJob, once or on a schedule.
type: application
version: 0.1.0
appVersion: 0.1.0
