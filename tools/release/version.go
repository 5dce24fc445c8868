package main

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// version is a release's name in each packaging, and the time of its commit.
type version struct {
	name, python, npm string
	time              time.Time
}

const number = `(?:0|[1-9]\d*)`

var (
	fitsAFileName = regexp.MustCompile(`^[\w.+-]+$`)
	numbered      = regexp.MustCompile(`^v?((` + number + `\.` + number + `\.` + number + `)(?:-(alpha|beta|rc)\.?(` + number + `))?)$`)
)

// newVersion follows Python's version specifiers and Semantic Versioning. Neither has room for a name that isn't like v1.2.3 or
// v1.2.3-rc.1, so the packages of any other are version 0.0.0 of a commit.
func newVersion(name, commit string, committed time.Time) (version, error) {
	if !fitsAFileName.MatchString(name) {
		return version{}, fmt.Errorf("the version %q can't be part of a file's name; give one like v1.2.3 with -version", name)
	}
	parts := numbered.FindStringSubmatch(name)
	if parts == nil {
		return version{name, "0.0.0+g" + commit, "0.0.0-g" + commit, committed}, nil
	}
	stage := map[string]string{"alpha": "a", "beta": "b", "rc": "rc"}[parts[3]]
	return version{name, parts[2] + stage + parts[4], parts[1], committed}, nil
}

// versionOfCheckout asks git for a name if none is given.
func versionOfCheckout(name string) (_ version, err error) {
	if name == "" {
		if name, err = output("git", "describe", "--tags", "--always", "--dirty"); err != nil {
			return version{}, err
		}
	}
	commit, err := output("git", "rev-parse", "--short", "HEAD")
	if err != nil {
		return version{}, err
	}
	stamp, err := output("git", "log", "-1", "--no-show-signature", "--format=%ct")
	if err != nil {
		return version{}, err
	}
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil {
		return version{}, fmt.Errorf("reading the commit's time: %w", err)
	}
	return newVersion(name, commit, time.Unix(seconds, 0).UTC())
}
