package tcli

import (
	"context"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/gen-go/hs2"
)

func (s *service) GetDelegationToken(ctx context.Context, req *hs2.TGetDelegationTokenReq) (*hs2.TGetDelegationTokenResp, error) {
	var token string
	_, err := s.session(ctx, req)
	if err == nil {
		token, err = s.auth.IssueToken(auth.Caller(ctx), req.Owner, req.Renewer)
	}
	return &hs2.TGetDelegationTokenResp{Status: status(err), DelegationToken: unless(err != nil, token)}, nil
}

func (s *service) RenewDelegationToken(ctx context.Context, req *hs2.TRenewDelegationTokenReq) (*hs2.TRenewDelegationTokenResp, error) {
	_, err := s.session(ctx, req)
	if err == nil {
		err = s.auth.RenewToken(auth.Caller(ctx), req.DelegationToken)
	}
	return &hs2.TRenewDelegationTokenResp{Status: status(err)}, nil
}

func (s *service) CancelDelegationToken(ctx context.Context, req *hs2.TCancelDelegationTokenReq) (*hs2.TCancelDelegationTokenResp, error) {
	_, err := s.session(ctx, req)
	if err == nil {
		err = s.auth.CancelToken(auth.Caller(ctx), req.DelegationToken)
	}
	return &hs2.TCancelDelegationTokenResp{Status: status(err)}, nil
}
