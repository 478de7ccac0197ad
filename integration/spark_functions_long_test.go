//go:build integration && long

package integration

import "testing"

func TestSparkComputesEveryCallAlike(t *testing.T) { compareFunctions(t, 1) }
