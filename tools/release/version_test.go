package main

import (
	"strings"
	"testing"
	"time"
)

func TestVersions(t *testing.T) {
	const ofCommit = "0.0.0+g0123abc 0.0.0-g0123abc"
	for name, want := range map[string]string{
		"v1.2.3": "1.2.3 1.2.3", "0.10.0": "0.10.0 0.10.0", "v1.2.3-rc.1": "1.2.3rc1 1.2.3-rc.1", "v2.0.0-beta2": "2.0.0b2 2.0.0-beta2",
		"v1.2.3-4-g0123abc": ofCommit, "v1.2.3-dirty": ofCommit, "0123abc": ofCommit, "v1.02.3": ofCommit, "nightly": ofCommit,
	} {
		if v, err := newVersion(name, "0123abc", time.Time{}); err != nil || v.name != name || v.python+" "+v.npm != want {
			t.Errorf("%s gives %+v and %v, want %s", name, v, err, want)
		}
	}
	for _, name := range []string{"v1 final", "../v1", `v1"`, "a:b"} {
		if _, err := newVersion(name, "0123abc", time.Time{}); err == nil || !strings.Contains(err.Error(), "v1.2.3") {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

func TestAnUnknownTargetIsRefusedWithTheChoices(t *testing.T) {
	if _, err := parseTargets("linux/amd64,macos/arm64"); err == nil || !strings.Contains(err.Error(), "darwin/arm64") {
		t.Errorf("got %v", err)
	}
}
