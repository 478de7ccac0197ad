package auth

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
)

// A JWTVerifier accepts signed tokens from one issuer that are meant for this server. The user is their subject.
type JWTVerifier struct {
	keys   keyfunc.Keyfunc
	parser *jwt.Parser
}

// NewJWTVerifier takes the issuer's public keys from a JWKS file, or from an https URL that it follows until ctx ends.
func NewJWTVerifier(ctx context.Context, jwks, issuer, audience string) (*JWTVerifier, error) {
	if issuer == "" || audience == "" {
		return nil, errors.New("JWT needs an issuer and an audience, or another service's tokens would work here")
	}
	keys, err := loadKeys(ctx, jwks)
	if err != nil {
		return nil, fmt.Errorf("cannot read the JWKS %s: %w", jwks, err)
	}
	return &JWTVerifier{keys: keys, parser: jwt.NewParser(
		jwt.WithValidMethods(strings.Fields("RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA")),
		jwt.WithIssuer(issuer), jwt.WithAudience(audience), jwt.WithExpirationRequired(), jwt.WithLeeway(time.Minute),
	)}, nil
}

func loadKeys(ctx context.Context, jwks string) (keyfunc.Keyfunc, error) {
	if strings.HasPrefix(jwks, "https://") {
		return keyfunc.NewDefaultCtx(ctx, []string{jwks})
	}
	data, err := os.ReadFile(jwks)
	if err != nil {
		return nil, err
	}
	return keyfunc.NewJWKSetJSON(data)
}

func (v *JWTVerifier) verify(ctx context.Context, text string) (Identity, error) {
	var claims jwt.RegisteredClaims
	if _, err := v.parser.ParseWithClaims(text, &claims, v.keys.KeyfuncCtx(ctx)); err != nil {
		return Identity{}, err
	} else if claims.Subject == "" {
		return Identity{}, errors.New("the JWT has no subject")
	}
	return Identity{User: claims.Subject, Method: JWT}, nil
}
