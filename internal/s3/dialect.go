package s3

import (
	"cmp"
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/middleware"
	"gopkg.in/ini.v1"
)

// addressingStyle reads the setting of the aws command, which the SDK for Go lacks.
func addressingStyle() (string, error) {
	file := cmp.Or(os.Getenv("AWS_CONFIG_FILE"), config.DefaultSharedConfigFilename())
	profile := cmp.Or(os.Getenv("AWS_PROFILE"), os.Getenv("AWS_DEFAULT_PROFILE"), "default")
	settings, err := ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true, SkipUnrecognizableLines: true}, file)
	if err != nil {
		return "", fmt.Errorf("%s can't be read: %w", file, err)
	}
	style := os.Getenv("AWS_S3_ADDRESSING_STYLE")
	for _, section := range []string{"profile " + profile, profile} {
		for _, line := range settings.Section(section).Key("s3").NestedValues() {
			if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == "addressing_style" {
				style = cmp.Or(style, strings.TrimSpace(value))
			}
		}
	}
	switch style = cmp.Or(style, "auto"); style {
	case "auto", "path", "virtual":
		return style, nil
	}
	return "", fmt.Errorf("the addressing style %.40q is not one of auto, path, virtual", style)
}

// leaveEncodingUnsigned has Accept-Encoding set after the signature, since Google's front end rewrites it.
func leaveEncodingUnsigned(stack *middleware.Stack) error {
	step, err := stack.Finalize.Remove("DisableAcceptEncodingGzip")
	if err != nil {
		return err
	}
	return stack.Finalize.Add(step, middleware.After)
}

// checksum returns a Content-MD5. A bucket with Object Lock wants a checksum, and this is the one that all stores know.
func checksum(source io.ReaderAt, offset, length int64) *string {
	sum := md5.New()
	_, _ = io.Copy(sum, io.NewSectionReader(source, offset, length)) // the upload meets the same fault
	return new(base64.StdEncoding.EncodeToString(sum.Sum(nil)))
}
